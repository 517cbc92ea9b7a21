vp_test(rtl_test)
