vp_test(soc_test vp_soc)
