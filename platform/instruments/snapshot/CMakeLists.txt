pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
vp_library(vp_snapshot . vp_console vp_plugins vp_sim)
target_link_libraries(vp_snapshot PRIVATE PkgConfig::Zstd)
