vp_library(vp_firmware . vp_isa vp_guest vp_counters vp_monitor)
