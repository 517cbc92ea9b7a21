vp_test(run_test vp_run)
