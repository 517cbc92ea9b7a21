find_package(nlohmann_json REQUIRED)

vp_test(export_test vp_common nlohmann_json::nlohmann_json)
target_sources(export_test PRIVATE ../cli/vp_process.cpp)
target_compile_definitions(export_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>" VP_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
add_dependencies(export_test vp)
