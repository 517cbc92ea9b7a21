vp_test(compare_test vp_cli)
