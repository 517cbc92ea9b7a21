vp_library(vp_compare . vp_html vp_report)
