pkg_check_modules(Toml REQUIRED IMPORTED_TARGET tomlplusplus)

vp_library(vp_scenario . vp_sim vp_plugins)
target_link_libraries(vp_scenario PRIVATE PkgConfig::Toml)
