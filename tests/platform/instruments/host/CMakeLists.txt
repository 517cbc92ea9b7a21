vp_test(host_test vp_common)
add_dependencies(host_test vp)
