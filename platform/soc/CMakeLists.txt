vp_library(vp_soc . vp_core vp_memory_rtl vp_monitor vp_devices)
