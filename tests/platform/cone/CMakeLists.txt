find_package(nlohmann_json REQUIRED)

vp_test(cone_command_test vp_common nlohmann_json::nlohmann_json)
target_sources(cone_command_test PRIVATE ../cli/vp_process.cpp)
target_compile_definitions(cone_command_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(cone_command_test vp)
