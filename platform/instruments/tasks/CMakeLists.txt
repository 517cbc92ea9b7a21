vp_library(vp_tasks . vp_sim)
