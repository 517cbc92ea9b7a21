vp_test(pe_test_command_test vp_common)
target_sources(pe_test_command_test PRIVATE ../cli/vp_process.cpp)
target_compile_definitions(pe_test_command_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(pe_test_command_test vp)
