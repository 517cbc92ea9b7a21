find_package(nlohmann_json REQUIRED)

vp_library(vp_report . vp_scenario vp_cone_report)
target_link_libraries(vp_report PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS "VP_VERSION=\"${PROJECT_VERSION}\"")

add_subdirectory(page)
