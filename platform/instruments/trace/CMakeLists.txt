vp_library(vp_trace . vp_soc vp_isa vp_guest vp_firmware vp_common)
