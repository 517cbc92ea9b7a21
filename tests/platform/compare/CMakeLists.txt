find_package(nlohmann_json REQUIRED)

vp_test(compare_test vp_compare nlohmann_json::nlohmann_json)
