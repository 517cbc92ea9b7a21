vp_test(wave_test vp_sim)
# It reads some millions of lines.
set_source_files_properties(waves.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
add_dependencies(wave_test vp)
if(VP_RTL)
  add_dependencies(wave_test vp-wave)
endif()
