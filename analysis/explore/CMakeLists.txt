vp_library(vp_cone_explore . vp_cone_check vp_cone_model)
