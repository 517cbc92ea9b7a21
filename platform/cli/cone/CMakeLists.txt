vp_library(vp_cone_cli . vp_cone_explore vp_cone_report vp_cone_trace vp_html vp_validate)
