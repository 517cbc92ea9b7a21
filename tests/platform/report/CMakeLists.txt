vp_test(report_test vp_report vp_sim)
