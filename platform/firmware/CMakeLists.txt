vp_library(vp_firmware . vp_guest vp_counters vp_monitor)
