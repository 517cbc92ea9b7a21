vp_library(vp_linux . vp_sim vp_snapshot)
