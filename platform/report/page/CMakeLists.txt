vp_library(vp_report_page . vp_html vp_jobs vp_pe_test vp_report vp_series)
target_link_libraries(vp_report_page PRIVATE nlohmann_json::nlohmann_json)
