# Packages come before their users.
file(GLOB modules CONFIGURE_DEPENDS *.sv)
list(FILTER modules EXCLUDE REGEX "_pkg\\.sv$")

# Both optimisations slow this design down: most of its logic runs only on a trigger, and it has many inputs.
vp_verilate(vp_spu_rtl TOP vp_spu SOURCES "${VP_PACKAGE}" "${CMAKE_CURRENT_SOURCE_DIR}/vp_spu_pkg.sv" ${modules}
            OPT -O3 ARGS -fno-dfg -fno-ico-change-detect)
