vp_test(tracing_test vp_sim)
add_dependencies(tracing_test vp)
