vp_library(vp_vision . vp_sim)
