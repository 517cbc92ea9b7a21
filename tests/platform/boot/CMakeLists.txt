vp_test(boot_test vp_sim vp_scenario)
