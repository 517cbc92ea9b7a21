# Plug-ins as a user builds them: with our headers, the plain compiler and none of our libraries.
function(vp_test_plugin name source)
  add_library(${name} MODULE "${source}")
  target_link_libraries(${name} PRIVATE vp_options vp_plugin_interface PkgConfig::SystemC)
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden CXX_COMPILER_LAUNCHER "")
endfunction()

vp_test_plugin(accelerator "${PROJECT_SOURCE_DIR}/examples/accelerator/plugin.cpp")
vp_test_plugin(probe libraries/probe.cpp)
vp_test_plugin(stale libraries/stale.cpp)

vp_test(plugins_test)
target_compile_definitions(plugins_test PRIVATE VP_PLUGINS_DIR="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(plugins_test vp accelerator probe stale)

# tests/install builds this example, with Debian's Verilator. These targets only give the linter its flags.
if(VP_RTL)
  add_library(row_unit STATIC EXCLUDE_FROM_ALL)
  verilate(row_unit SOURCES "${PROJECT_SOURCE_DIR}/examples/event_unit/row_unit.sv" VERILATOR_ARGS --quiet)
  add_library(event_unit_example OBJECT EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/examples/event_unit/row_unit.cpp")
  target_link_libraries(event_unit_example PRIVATE row_unit vp_options vp_plugin_interface PkgConfig::SystemC)
endif()
