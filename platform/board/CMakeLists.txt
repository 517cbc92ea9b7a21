find_package(nlohmann_json REQUIRED)

vp_library(vp_board . vp_pe_test vp_report vp_run vp_scenario)
target_link_libraries(vp_board PRIVATE nlohmann_json::nlohmann_json)
