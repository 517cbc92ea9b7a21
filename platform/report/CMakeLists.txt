vp_library(vp_report . vp_scenario vp_cone_report)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS "VP_VERSION=\"${PROJECT_VERSION}\"")
