vp_library(vp_cli . vp_board vp_compare vp_cone_cli vp_doctor vp_pe_test vp_scenario_runner vp_slurm vp_sweep)

add_executable(vp main/main.cpp)
target_link_libraries(vp PRIVATE vp_cli vp_sim)
vp_export_to_plugins(vp)
