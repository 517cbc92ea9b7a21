add_executable(vp_cone_bench main.cpp comparison.cpp levels.cpp pair_trials.cpp trials.cpp)
target_link_libraries(vp_cone_bench PRIVATE vp_cone_check vp_cone_trace)
