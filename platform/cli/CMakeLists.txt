find_package(CLI11 REQUIRED)

vp_library(vp_cli . vp_board vp_compare vp_cone_cli vp_doctor vp_jobs vp_pe_test vp_report vp_report_page vp_scenario vp_sweep vp_validate)
target_link_libraries(vp_cli PRIVATE CLI11::CLI11)

add_executable(vp main/main.cpp)
target_link_libraries(vp PRIVATE vp_cli vp_sim)
