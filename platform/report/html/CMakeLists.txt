find_file(VP_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3, as one script")

vp_library(vp_html . vp_common)
target_compile_definitions(vp_html PRIVATE VP_CHART_JS="${VP_CHART_JS}")
