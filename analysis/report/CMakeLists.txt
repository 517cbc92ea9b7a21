vp_library(vp_cone_report . vp_cone_check vp_common)
