vp_library(vp_errata . vp_firmware vp_soc)
