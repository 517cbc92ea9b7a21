include("${PROJECT_SOURCE_DIR}/cmake/Cva6.cmake")

set(tree "${CMAKE_CURRENT_BINARY_DIR}/upstream_cva6")
vp_cva6("${tree}" sources args "${PROJECT_SOURCE_DIR}/rtl/patches/cva6/1-board-configuration.patch")
vp_verilate(vp_baseline_rtl TOP baseline_core
  SOURCES ${sources} "${tree}/common/local/util/tc_sram_wrapper.sv" "${tree}/common/local/util/sram.sv"
          "${tree}/corev_apu/src/tech_cells_generic/src/rtl/tc_sram.sv" "${CMAKE_CURRENT_SOURCE_DIR}/baseline_core.sv"
  ARGS ${args}
  OPT -O2)
