vp_library(vp_series . vp_soc vp_guest vp_firmware vp_common)
