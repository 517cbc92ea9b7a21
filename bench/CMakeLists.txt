add_executable(vp_bench main.cpp speed.cpp study.cpp subjects.cpp)
target_link_libraries(vp_bench PRIVATE vp_run vp_scenario vp_baseline_rtl)
add_subdirectory(cone)
