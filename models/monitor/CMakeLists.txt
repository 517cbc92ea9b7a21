vp_library(vp_monitor . vp_bus)
target_link_libraries(vp_monitor PRIVATE vp_apmu_rtl vp_spu_rtl)
