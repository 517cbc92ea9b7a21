vp_library(vp_pe_test . vp_errata vp_firmware vp_regulation vp_scenario vp_soc)
