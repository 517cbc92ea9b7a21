vp_test(console_test vp_common)
add_dependencies(console_test vp)
