pkg_check_modules(Toml REQUIRED IMPORTED_TARGET tomlplusplus)

vp_library(vp_sweep . vp_experiment vp_html)
target_link_libraries(vp_sweep PRIVATE PkgConfig::Toml)
