find_package(nlohmann_json REQUIRED)

vp_test(tracing_test vp_run nlohmann_json::nlohmann_json)
target_compile_definitions(tracing_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(tracing_test vp)
