find_package(nlohmann_json REQUIRED)

vp_test(page_test vp_cli nlohmann_json::nlohmann_json)
target_sources(page_test PRIVATE ../cli/vp_process.cpp)
target_compile_definitions(page_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(page_test vp)
