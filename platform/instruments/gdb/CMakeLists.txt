vp_library(vp_gdb . vp_soc vp_counters vp_guest vp_isa vp_common)
