vp_library(vp_doctor . vp_guest vp_html vp_common)
