find_package(CLI11 REQUIRED)

vp_library(vp_cone_cli . vp_cone_explore vp_cone_report vp_cone_trace vp_html vp_validate)
target_link_libraries(vp_cone_cli PRIVATE CLI11::CLI11)
