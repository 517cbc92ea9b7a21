vp_test(c_runtime_test vp_sim)
