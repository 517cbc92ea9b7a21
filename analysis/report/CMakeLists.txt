find_package(nlohmann_json REQUIRED)

vp_library(vp_cone_report . vp_cone_check vp_common)
target_link_libraries(vp_cone_report PRIVATE nlohmann_json::nlohmann_json)
