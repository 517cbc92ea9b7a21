find_package(nlohmann_json REQUIRED)

vp_library(vp_timeline . vp_trace vp_counters)
target_link_libraries(vp_timeline PRIVATE nlohmann_json::nlohmann_json)
