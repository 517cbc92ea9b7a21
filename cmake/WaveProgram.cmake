# vp-wave: vp with designs that were Verilated for tracing. ./vp builds it only when a run needs it.

# The wrappers depend on the classes that Verilator makes, so they are compiled again.
set(wrappers "")
foreach(library vp_core_rtl vp_memory_rtl vp_monitor_rtl)
  get_target_property(sources ${library} SOURCES)
  add_library(${library}_traced OBJECT EXCLUDE_FROM_ALL ${sources})
  vp_one_unit(${library}_traced)
  target_compile_options(${library}_traced PRIVATE -Og)
  target_link_libraries(${library}_traced PRIVATE vp_bus)
  list(APPEND wrappers ${library}_traced)
endforeach()
target_link_libraries(vp_core_rtl_traced PRIVATE vp_tile_rtl_traced)
target_link_libraries(vp_memory_rtl_traced PRIVATE vp_llc_rtl_traced)
target_link_libraries(vp_monitor_rtl_traced PRIVATE vp_apmu_rtl_traced vp_spu_rtl_traced)

add_library(vp_vcd_writer OBJECT EXCLUDE_FROM_ALL "${VERILATOR_ROOT}/include/verilated_vcd_c.cpp")
target_compile_options(vp_vcd_writer PRIVATE -O1 -w)

# Objects are linked before libraries, so of the plain designs and wrappers only Verilator's runtime is taken.
add_executable(vp-wave platform/cli/main/main.cpp)
get_target_property(libraries vp LINK_LIBRARIES)
target_link_libraries(vp-wave PRIVATE ${wrappers} vp_tile_rtl_traced vp_llc_rtl_traced vp_apmu_rtl_traced
                                      vp_spu_rtl_traced vp_vcd_writer ${libraries})
target_compile_definitions(vp-wave PRIVATE VP_TRACES_RTL)
target_compile_options(vp-wave PRIVATE -O0)
target_link_options(vp-wave PRIVATE -fno-lto)
vp_export_to_plugins(vp-wave)
# The linter reads each source once, with the plain designs' headers.
set_target_properties(vp-wave ${wrappers} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
