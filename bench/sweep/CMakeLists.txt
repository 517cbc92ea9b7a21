add_executable(vp_sweep_bench main.cpp)
target_link_libraries(vp_sweep_bench PRIVATE vp_common)
target_compile_definitions(vp_sweep_bench PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(vp_sweep_bench vp)
