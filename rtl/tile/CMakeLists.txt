include("${PROJECT_SOURCE_DIR}/cmake/Cva6.cmake")

file(GLOB patches CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/rtl/patches/cva6/*.patch")
vp_cva6("${CMAKE_CURRENT_BINARY_DIR}/upstream_cva6" cva6_sources cva6_args ${patches})
list(FILTER cva6_sources EXCLUDE REGEX "/lzc[.]sv$")

# The data-flow optimiser makes rare branches run always, and no logic hangs off the inputs.
vp_verilate(vp_tile_rtl TOP vp_tile
  SOURCES "${CMAKE_CURRENT_SOURCE_DIR}/sleep.vlt" "${CMAKE_CURRENT_SOURCE_DIR}/vp_ace_pkg.sv"
          ${cva6_sources} "${VP_PACKAGE}"
          "${CMAKE_CURRENT_SOURCE_DIR}/vp_snoop_controller.sv"
          "${CMAKE_CURRENT_SOURCE_DIR}/lzc.sv" "${CMAKE_CURRENT_SOURCE_DIR}/sram.sv"
          "${PROJECT_SOURCE_DIR}/rtl/evu/vp_evu.sv" "${CMAKE_CURRENT_SOURCE_DIR}/vp_tile.sv"
  ARGS ${cva6_args} -fno-dfg -fno-ico-change-detect
  OPT -O2)
