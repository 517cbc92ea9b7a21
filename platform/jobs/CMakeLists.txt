vp_library(vp_jobs . vp_sim)
