vp_library(vp_soc . vp_core_fast vp_core_rtl vp_memory_rtl vp_monitor vp_devices)
