vp_test(project_test vp_common)
add_dependencies(project_test vp)
