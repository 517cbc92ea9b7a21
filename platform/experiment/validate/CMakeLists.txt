vp_library(vp_validate . vp_report vp_cone_trace)
