vp_library(vp_gdb . vp_soc vp_guest vp_firmware vp_common)
