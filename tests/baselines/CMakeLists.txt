file(GLOB scenarios CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/scenarios/*.toml")
# Debian's kernel moves, so those with Linux have only their expectations, which scripts/test-linux checks.
list(FILTER scenarios EXCLUDE REGEX "/linux[^/]*$")
foreach(scenario IN LISTS scenarios)
  cmake_path(GET scenario STEM name)
  add_test(NAME "baseline.${name}" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/guard.sh" "$<TARGET_FILE:vp>" "${name}")
  set_tests_properties("baseline.${name}" PROPERTIES TIMEOUT 400
                       ENVIRONMENT "VP_CACHE_DIR=${PROJECT_BINARY_DIR}/guest-cache")
endforeach()
