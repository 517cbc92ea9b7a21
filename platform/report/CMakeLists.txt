vp_library(vp_report . vp_scenario vp_cone_report)
