vp_test(hotspots_test vp_sim)
add_dependencies(hotspots_test vp)
