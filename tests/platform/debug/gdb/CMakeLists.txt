find_package(nlohmann_json REQUIRED)

vp_test(gdb_test vp_common nlohmann_json::nlohmann_json)
target_sources(gdb_test PRIVATE ../../cli/vp_process.cpp)
target_compile_definitions(gdb_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(gdb_test vp)
