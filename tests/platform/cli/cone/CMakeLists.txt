vp_test(cone_command_test vp_common)
add_dependencies(cone_command_test vp)
