find_package(nlohmann_json REQUIRED)

vp_library(vp_cone_trace . vp_common)
target_link_libraries(vp_cone_trace PRIVATE nlohmann_json::nlohmann_json)
