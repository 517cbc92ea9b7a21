# What a plug-in sees of vp: headers, their version, and symbols.

# Of platform/, beside all of common/ and models/.
set(VP_PLUGIN_HEADER_FOLDERS soc counters guest sim instruments/plugins)

set(VP_INTERFACE_HEADER "${PROJECT_BINARY_DIR}/include/platform/instruments/plugins/interface_version.h")
list(TRANSFORM VP_PLUGIN_HEADER_FOLDERS REPLACE ".+" "platform/\\0/*.h" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS common/*.h models/*.h ${patterns})
add_custom_command(OUTPUT "${VP_INTERFACE_HEADER}"
  COMMAND "${CMAKE_COMMAND}" -DVERSION=${PROJECT_VERSION} "-DHEADERS=${headers}" "-DOUTPUT=${VP_INTERFACE_HEADER}"
          -P "${CMAKE_CURRENT_LIST_DIR}/InterfaceVersion.cmake"
  DEPENDS ${headers} COMMENT "Hashing the plug-ins' interface" VERBATIM)
add_library(vp_plugin_interface INTERFACE "${VP_INTERFACE_HEADER}")
target_include_directories(vp_plugin_interface INTERFACE "${PROJECT_BINARY_DIR}/include")

# Link-time optimisation cannot fold an exported function into its one caller, which in these libraries costs `fast` 3%.
# Verilator's runtime is not in the list, so a plug-in keeps to its own.
function(vp_export_to_plugins program)
  set(symbols "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.list")
  set(internal core_fast core_rtl isa memory memory_rtl monitor_fast monitor_rtl replay)
  list(TRANSFORM internal REPLACE ".+" "LINKER:--exclude-libs=libvp_\\0.a")
  target_link_options(${program} PRIVATE "LINKER:--dynamic-list=${symbols}" ${internal})
  set_property(TARGET ${program} APPEND PROPERTY LINK_DEPENDS "${symbols}")
endfunction()
