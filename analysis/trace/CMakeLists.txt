vp_library(vp_cone_trace . vp_common)
