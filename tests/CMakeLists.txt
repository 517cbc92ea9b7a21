find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

vp_library(vp_test_support support vp_bus vp_common GTest::gtest GTest::gmock rapidcheck)
target_compile_definitions(vp_test_support PUBLIC VP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  VP_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vp")
target_compile_definitions(vp_test_support PRIVATE VP_TEST_CACHE_DIR="${PROJECT_BINARY_DIR}/guest-cache")

set(left_out "")
if(VP_RTL)
  enable_language(C)  # For SoftFloat.
else()
  include(NeedsRtl.cmake)
  target_compile_definitions(vp_test_support PUBLIC VP_TESTS_WITHOUT_RTL)
  list(JOIN rtl_tests ":" filter)
  set(test_filter TEST_FILTER "-${filter}")
  set(test_environment ENVIRONMENT VP_TEST_FIDELITY=fast)
  list(JOIN rtl_folders ", tests/" folders)
  list(JOIN rtl_tests " " names)
  set(left_out "the folders tests/${folders}\nthe tests named ${names}\n")
endif()
file(WRITE "${PROJECT_BINARY_DIR}/tests-left-out.txt" "${left_out}")

# vp_test(NAME [LIBRARIES...]): one GoogleTest program of the .cpp files in the current folder.
function(vp_test name)
  file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
  add_executable(${name} ${sources})
  vp_one_unit(${name})
  target_link_libraries(${name} PRIVATE ${ARGN} vp_test_support)
  # Tests compile in half the time, and the models that they drive are optimised all the same.
  target_compile_options(${name} PRIVATE -O0)
  target_link_options(${name} PRIVATE -fno-lto)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES ${test_filter}
                       PROPERTIES TIMEOUT 400 ${test_environment})
  if(VP_SANITIZE)
    add_dependencies(sanitized_tests ${name})
  endif()
endfunction()

# vp_test_with_errata(NAME FILTER): runs those tests of a program again, as tests/support/errata_under_test.h says.
function(vp_test_with_errata name filter)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX WithErrata. TEST_FILTER "${filter}"
                       PROPERTIES TIMEOUT 400 ENVIRONMENT VP_TEST_ERRATA=1)
endfunction()

include(GoogleTest)
file(GLOB_RECURSE lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
if(VP_SANITIZE)
  add_custom_target(sanitized_tests)
  # Without the RTL its reference is a twin that is stepped, which still takes every shortcut past the sanitizers.
  list(REMOVE_ITEM rtl_folders models/monitor/twin)
  list(FILTER lists INCLUDE REGEX "/tests/(models/.*|platform/twin)/CMakeLists.txt$")
endif()
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder)
  if(NOT folder IN_LIST rtl_folders)
    add_subdirectory("${folder}")
  endif()
endforeach()
