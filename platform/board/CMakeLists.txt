vp_library(vp_board . vp_experiment vp_regulation vp_report vp_sim vp_scenario)
