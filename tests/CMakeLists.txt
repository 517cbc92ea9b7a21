find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

vp_library(vp_test_support support vp_bus GTest::gtest GTest::gmock rapidcheck)
target_compile_definitions(vp_test_support PUBLIC VP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_definitions(vp_test_support PRIVATE VP_TEST_CACHE_DIR="${PROJECT_BINARY_DIR}/guest-cache")

# vp_test(NAME [LIBRARIES...]): one GoogleTest program of the .cpp files in the current folder.
function(vp_test name)
  file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} vp_test_support)
  # Tests compile in half the time, and the models that they drive are optimised all the same.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 400)
endfunction()

include(GoogleTest)
file(GLOB_RECURSE lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
