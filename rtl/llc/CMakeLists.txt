# Packages come before their users.
file(GLOB modules CONFIGURE_DEPENDS *.sv)
list(FILTER modules EXCLUDE REGEX "_pkg\\.sv$")

vp_verilate(vp_llc_rtl TOP vp_llc SOURCES "${CMAKE_CURRENT_SOURCE_DIR}/vp_llc_pkg.sv" ${modules}
            OPT -O2 ARGS -fno-dfg -fno-ico-change-detect)
