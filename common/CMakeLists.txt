find_package(CLI11 REQUIRED)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)

vp_library(vp_common .)
set_source_files_properties(data_dir.cpp PROPERTIES COMPILE_DEFINITIONS "VP_DATA_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(vp_common PRIVATE CLI11::CLI11 PkgConfig::XxHash vp_cone_trace)
