vp_library(vp_sweep . vp_experiment vp_html)
