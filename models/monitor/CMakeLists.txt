# The two forms of the logic share only headers with the blocks around them.
vp_library(vp_monitor_fast fast vp_bus vp_isa)
vp_library(vp_monitor . vp_registers)
target_link_libraries(vp_monitor PRIVATE vp_monitor_fast)
target_compile_definitions(vp_monitor PRIVATE "VP_HAS_RTL=$<BOOL:${VP_RTL}>")

if(TARGET vp_apmu_rtl)
  vp_library(vp_monitor_rtl rtl vp_bus)
  target_link_libraries(vp_monitor_rtl PRIVATE vp_apmu_rtl vp_spu_rtl)
  target_link_libraries(vp_monitor PRIVATE vp_monitor_rtl)
endif()
