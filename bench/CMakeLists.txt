add_executable(vp_bench main.cpp subjects.cpp)
target_link_libraries(vp_bench PRIVATE vp_run vp_baseline_rtl)
add_subdirectory(cone)
