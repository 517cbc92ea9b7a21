find_package(nlohmann_json REQUIRED)

vp_test(wave_test vp_run nlohmann_json::nlohmann_json)
target_sources(wave_test PRIVATE ../../cli/vp_process.cpp)
target_compile_definitions(wave_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
# It reads some millions of lines.
set_source_files_properties(waves.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
add_dependencies(wave_test vp)
if(VP_RTL)
  add_dependencies(wave_test vp-wave)
endif()
