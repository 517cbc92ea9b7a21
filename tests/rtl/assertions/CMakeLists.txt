vp_test(assertions_test vp_llc_rtl)
