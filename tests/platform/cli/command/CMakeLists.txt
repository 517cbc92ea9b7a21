find_package(nlohmann_json REQUIRED)

vp_test(command_test vp_cli nlohmann_json::nlohmann_json)
