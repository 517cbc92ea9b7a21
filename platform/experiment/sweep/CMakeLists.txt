pkg_check_modules(Toml REQUIRED IMPORTED_TARGET tomlplusplus)

vp_library(vp_sweep . vp_html vp_jobs vp_report vp_scenario)
target_link_libraries(vp_sweep PRIVATE PkgConfig::Toml)
