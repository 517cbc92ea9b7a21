vp_library(vp_trace . vp_linux vp_sim)
