# A cycle passes through many small functions of these libraries. The tests link the ordinary code, which is quicker.
add_compile_options(-flto=auto -ffat-lto-objects)

vp_library(vp_bus bus PkgConfig::SystemC)
vp_library(vp_isa isa)
vp_library(vp_registers registers vp_bus vp_log)
vp_library(vp_devices devices vp_registers)
vp_library(vp_memory memory vp_registers)
add_subdirectory(monitor)
vp_library(vp_core core vp_registers)
vp_library(vp_replay core/replay vp_bus)
vp_library(vp_core_fast core/fast vp_core vp_isa vp_replay)

if(VP_RTL)
  vp_library(vp_memory_rtl memory/rtl vp_memory)
  target_link_libraries(vp_memory_rtl PRIVATE vp_llc_rtl)
  vp_library(vp_core_rtl core/rtl vp_core)
  target_link_libraries(vp_core_rtl PRIVATE vp_tile_rtl)
endif()
