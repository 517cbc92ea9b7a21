vp_test(support_test vp_support)
