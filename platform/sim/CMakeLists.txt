vp_library(vp_sim . vp_soc vp_guest vp_vision vp_counters vp_firmware vp_profile vp_regulation vp_isa vp_common
           vp_errata vp_gdb vp_series vp_timeline vp_trace vp_wave)
