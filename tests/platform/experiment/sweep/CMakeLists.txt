vp_test(sweep_test vp_cli)
add_dependencies(sweep_test vp)
