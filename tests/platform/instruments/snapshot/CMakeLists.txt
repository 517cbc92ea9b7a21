# As a user builds a plug-in.
add_library(tally MODULE libraries/tally.cpp)
target_link_libraries(tally PRIVATE vp_options vp_plugin_interface PkgConfig::SystemC)
target_compile_options(tally PRIVATE -O0)
set_target_properties(tally PROPERTIES CXX_VISIBILITY_PRESET hidden CXX_COMPILER_LAUNCHER "")

vp_test(snapshot_test vp_common)
target_compile_definitions(snapshot_test PRIVATE VP_TALLY_LIBRARY="$<TARGET_FILE:tally>")
add_dependencies(snapshot_test vp tally)
