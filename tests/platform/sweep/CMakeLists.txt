find_package(nlohmann_json REQUIRED)

vp_test(sweep_test vp_cli nlohmann_json::nlohmann_json)
target_sources(sweep_test PRIVATE ../cli/vp_process.cpp)
target_compile_definitions(sweep_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(sweep_test vp)
