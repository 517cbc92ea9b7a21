# Packages come before their users.
file(GLOB modules CONFIGURE_DEPENDS *.sv)
list(FILTER modules EXCLUDE REGEX "_pkg\\.sv$")

vp_verilate(vp_spu_rtl TOP vp_spu SOURCES "${VP_PACKAGE}" "${CMAKE_CURRENT_SOURCE_DIR}/vp_spu_pkg.sv" ${modules})
