vp_library(vp_experiment . vp_jobs vp_report vp_report_page vp_scenario)
