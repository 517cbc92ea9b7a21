find_package(nlohmann_json REQUIRED)

vp_test(report_test vp_report vp_run nlohmann_json::nlohmann_json)
