vp_library(vp_report_page . vp_html vp_jobs vp_report vp_sim)
