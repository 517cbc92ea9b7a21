include("${PROJECT_SOURCE_DIR}/cmake/Cva6.cmake")

file(GLOB patches CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/rtl/patches/cva6/*.patch")
set(tree "${CMAKE_CURRENT_BINARY_DIR}/upstream_cva6")
vp_cva6("${tree}" cva6_sources cva6_args ${patches})
list(FILTER cva6_sources EXCLUDE REGEX "/lzc[.]sv$")
set(fpu pkg cast_multi classifier divsqrt_multi fma noncomp opgroup_block opgroup_fmt_slice opgroup_multifmt_slice
        fma_multi rounding top)
list(TRANSFORM fpu REPLACE ".+" "${tree}/core/fpu/src/fpnew_\\0.sv")
set(core_sources "${PROJECT_SOURCE_DIR}/rtl/fpu/pipelines.vlt" "${CMAKE_CURRENT_SOURCE_DIR}/vp_ace_pkg.sv"
                 ${cva6_sources} "${VP_PACKAGE}" ${fpu} "${tree}/core/fpu_wrap.sv"
                 "${PROJECT_SOURCE_DIR}/rtl/fpu/div_sqrt_top_mvp.sv"
                 "${CMAKE_CURRENT_SOURCE_DIR}/vp_snoop_controller.sv"
                 "${CMAKE_CURRENT_SOURCE_DIR}/lzc.sv" "${CMAKE_CURRENT_SOURCE_DIR}/sram.sv")

# The data-flow optimiser makes rare branches run always, and no logic hangs off the inputs.
vp_verilate(vp_tile_rtl TOP vp_tile
  SOURCES "${CMAKE_CURRENT_SOURCE_DIR}/sleep.vlt" ${core_sources}
          "${PROJECT_SOURCE_DIR}/rtl/evu/vp_evu.sv" "${CMAKE_CURRENT_SOURCE_DIR}/vp_tile.sv"
  ARGS ${cva6_args} -fno-dfg -fno-ico-change-detect
  OPT -O2)
