vp_library(vp_timeline . vp_trace vp_counters vp_regulation)
