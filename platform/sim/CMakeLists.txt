vp_library(vp_sim . vp_soc vp_guest vp_counters vp_isa vp_common vp_features)
