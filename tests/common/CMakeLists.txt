vp_test(common_test vp_common)
