find_package(nlohmann_json REQUIRED)
find_file(VP_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3, as one script")

vp_library(vp_html . vp_common)
target_link_libraries(vp_html PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(vp_html PRIVATE VP_CHART_JS="${VP_CHART_JS}")
