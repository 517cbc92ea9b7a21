add_executable(vp_workflow_bench main.cpp edit_loop.cpp long_run.cpp)
target_link_libraries(vp_workflow_bench PRIVATE vp_sim vp_scenario)
