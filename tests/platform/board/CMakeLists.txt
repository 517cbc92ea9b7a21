vp_test(export_test vp_common)
target_compile_definitions(export_test PRIVATE VP_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
add_dependencies(export_test vp)
