vp_library(vp_wave . vp_soc vp_guest vp_firmware vp_common)
