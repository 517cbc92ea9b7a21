vp_library(vp_run . vp_soc vp_guest vp_counters vp_firmware vp_profile vp_regulation vp_common)
