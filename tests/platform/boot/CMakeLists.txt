vp_test(boot_test vp_run vp_scenario)
