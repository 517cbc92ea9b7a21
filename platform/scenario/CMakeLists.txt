pkg_check_modules(Toml REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)

vp_library(vp_scenario . vp_sim vp_plugins vp_tasks PkgConfig::Toml)
