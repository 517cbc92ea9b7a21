add_library(vp_processor_clock MODULE processor_clock.cpp)
target_link_libraries(vp_processor_clock PRIVATE vp_options)

add_executable(vp_fast_bench main.cpp cases.cpp long_run.cpp measure.cpp ../accuracy_programs.cpp)
vp_one_unit(vp_fast_bench)
target_link_libraries(vp_fast_bench PRIVATE vp_sim vp_scenario)
target_link_options(vp_fast_bench PRIVATE -fno-lto)
target_compile_definitions(vp_fast_bench PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>"
                                                 VP_PROCESSOR_CLOCK="$<TARGET_FILE:vp_processor_clock>")
add_dependencies(vp_fast_bench vp vp_processor_clock)
