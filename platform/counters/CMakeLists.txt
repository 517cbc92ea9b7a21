vp_library(vp_counters . vp_common vp_soc)
