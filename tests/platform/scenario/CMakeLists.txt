vp_test(scenario_test vp_scenario)
