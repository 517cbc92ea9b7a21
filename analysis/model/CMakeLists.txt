pkg_check_modules(GMP REQUIRED IMPORTED_TARGET GLOBAL gmpxx)

vp_library(vp_cone_model . vp_common PkgConfig::GMP)
