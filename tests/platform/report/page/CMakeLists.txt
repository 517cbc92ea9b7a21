vp_test(page_test vp_cli)
add_dependencies(page_test vp)
