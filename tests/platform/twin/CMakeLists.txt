vp_test(twin_test vp_run)
