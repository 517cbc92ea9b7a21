vp_test(errata_test vp_common)
target_sources(errata_test PRIVATE ../cli/vp_process.cpp)
target_compile_definitions(errata_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(errata_test vp)
