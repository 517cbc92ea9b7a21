find_package(CLI11 REQUIRED)
pkg_check_modules(Icu REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)

# On its own, since the models need nothing else of common/.
find_package(spdlog REQUIRED)
vp_library(vp_log log)
target_link_libraries(vp_log PRIVATE spdlog::spdlog)

vp_library(vp_common .)
set_source_files_properties(data_dir.cpp PROPERTIES COMPILE_DEFINITIONS
                            "VP_DATA_DIR=\"${PROJECT_SOURCE_DIR}\";VP_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(vp_common PRIVATE CLI11::CLI11 PkgConfig::XxHash PkgConfig::Icu)
