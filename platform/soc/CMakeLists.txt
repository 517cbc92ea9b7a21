vp_library(vp_soc . vp_core vp_memory vp_monitor vp_devices)
