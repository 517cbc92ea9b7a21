vp_test(gdb_test vp_common)
add_dependencies(gdb_test vp)
