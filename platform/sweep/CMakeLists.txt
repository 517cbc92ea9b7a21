find_package(nlohmann_json REQUIRED)
pkg_check_modules(Toml REQUIRED IMPORTED_TARGET tomlplusplus)

vp_library(vp_sweep . vp_html vp_jobs vp_report vp_scenario)
target_link_libraries(vp_sweep PRIVATE nlohmann_json::nlohmann_json PkgConfig::Toml)
