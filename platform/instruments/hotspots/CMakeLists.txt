vp_library(vp_hotspots . vp_profile vp_sim vp_trace)
