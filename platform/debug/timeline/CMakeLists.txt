vp_library(vp_timeline . vp_soc vp_guest vp_firmware vp_common)
