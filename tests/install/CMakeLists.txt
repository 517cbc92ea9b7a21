foreach(name IN ITEMS install package stale)
  add_test(NAME install.${name} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(install.${name} PROPERTIES TIMEOUT 400
                       ENVIRONMENT "VP_TEST_BUILD_DIR=${PROJECT_BINARY_DIR};VP_TEST_HAS_RTL=$<BOOL:${VP_RTL}>")
endforeach()

# The test builds the example as an outside project. This target only gives the linter its flags.
add_library(event_source_example OBJECT EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/examples/event_source/main.cpp")
target_link_libraries(event_source_example PRIVATE vp_soc vp_cone_report)
