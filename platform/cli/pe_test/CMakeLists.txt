vp_library(vp_pe_test . vp_sim vp_scenario vp_soc)
