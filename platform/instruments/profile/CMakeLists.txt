vp_library(vp_profile . vp_linux vp_sim)
