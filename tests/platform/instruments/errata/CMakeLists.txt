vp_test(errata_test vp_common)
add_dependencies(errata_test vp)
