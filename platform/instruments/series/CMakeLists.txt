vp_library(vp_series . vp_regulation vp_soc vp_common)
