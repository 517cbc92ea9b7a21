vp_library(vp_scenario_runner . vp_experiment vp_validate vp_snapshot)
