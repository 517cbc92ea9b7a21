pkg_check_modules(Elf REQUIRED IMPORTED_TARGET libelf libdw)
vp_library(vp_guest . vp_common vp_isa)
target_link_libraries(vp_guest PRIVATE PkgConfig::Elf)
