find_package(nlohmann_json REQUIRED)

vp_library(vp_compare . vp_cone_cli vp_html vp_report vp_report_page)
target_link_libraries(vp_compare PRIVATE nlohmann_json::nlohmann_json)
