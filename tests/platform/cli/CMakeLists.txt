find_package(nlohmann_json REQUIRED)

vp_test(end_to_end_test vp_common nlohmann_json::nlohmann_json)
target_compile_definitions(end_to_end_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(end_to_end_test vp)
if(VP_RTL)
  add_dependencies(end_to_end_test vp-wave)
endif()
