vp_library(vp_board . vp_experiment vp_pe_test vp_report vp_sim vp_scenario)
