vp_library(vp_timeline . vp_sim vp_trace)
