find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)
# Debian builds SystemC as C++17; without this, C++20 code fails its link-time version check.
target_compile_definitions(PkgConfig::SystemC INTERFACE SC_CPLUSPLUS=201703L)

# Settings for all of our own C++. Upstream and generated code does not get them.
add_library(vp_options INTERFACE)
target_include_directories(vp_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(vp_options INTERFACE -Wall -Wextra -Werror)
if(VP_SANITIZE)
  # The sanitizers' checks mislead GCC's warnings. This comes after the models' -flto, and so wins.
  target_compile_options(vp_options INTERFACE -w -fno-lto)
endif()
target_link_libraries(vp_options INTERFACE fmt::fmt nlohmann_json::nlohmann_json)

# Most of a file's compile time goes into library headers. One unit for a whole folder takes a third of the time.
function(vp_one_unit target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# vp_library(NAME FOLDER [LIBRARIES...]): a static library of the .cpp files in FOLDER.
function(vp_library name folder)
  get_filename_component(folder "${folder}" ABSOLUTE)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(NOT sources)
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE vp_options ${ARGN})
    return()
  endif()
  add_library(${name} STATIC ${sources})
  vp_one_unit(${name})
  target_link_libraries(${name} PUBLIC vp_options ${ARGN})
endfunction()
