vp_test(vision_test vp_run vp_scenario)
