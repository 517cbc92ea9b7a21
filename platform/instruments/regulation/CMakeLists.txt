vp_library(vp_regulation . vp_soc vp_guest)
