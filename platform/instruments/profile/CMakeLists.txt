vp_library(vp_profile . vp_soc vp_guest vp_isa vp_common)
