# What `cmake --install` puts under a prefix. The layout is fixed, because vp finds share/ relative to itself.

# vp_archives(VARIABLE TARGET...): our static libraries among the targets and all that they link.
function(vp_archives variable)
  set(open ${ARGN})
  set(seen "")
  set(archives "")
  while(open)
    list(POP_FRONT open target)
    if(target IN_LIST seen OR NOT TARGET "${target}")
      continue()
    endif()
    list(APPEND seen ${target})
    get_target_property(type ${target} TYPE)
    get_target_property(imported ${target} IMPORTED)
    if(type STREQUAL STATIC_LIBRARY AND NOT imported)
      list(APPEND archives ${target})
    endif()
    get_target_property(linked ${target} LINK_LIBRARIES)
    if(linked)
      list(APPEND open ${linked})
    endif()
  endwhile()
  set(${variable} ${archives} PARENT_SCOPE)
endfunction()

# The programs.

set(programs vp)
if(VP_RTL)
  list(APPEND programs vp-wave)
endif()
add_custom_target(vp_programs)
add_dependencies(vp_programs ${programs})

vp_archives(linked vp)
list(TRANSFORM linked REPLACE ".+" "$<TARGET_FILE:\\0>")
list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
install(CODE "
  include([[${CMAKE_CURRENT_LIST_DIR}/InstallSteps.cmake]])
  vp_build_if_stale([[${PROJECT_BINARY_DIR}]] [[${files}]] [[${linked}]])")
install(TARGETS ${programs} DESTINATION bin)

# What they read, at the same paths as in the checkout.

set(data share/apmu-vp)
install(DIRECTORY docs examples firmware scenarios DESTINATION ${data})
install(DIRECTORY analysis/models DESTINATION ${data}/analysis)
file(GLOB guests CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" platform/workloads/*/guest)
foreach(folder IN LISTS guests)
  install(DIRECTORY ${folder}/ DESTINATION ${data}/${folder})
endforeach()
install(DIRECTORY platform/report/html/assets DESTINATION ${data}/platform/report/html)
file(REAL_PATH "${VP_CHART_JS}" chart_js)
install(FILES "${chart_js}" DESTINATION ${data}/platform/report/html/assets RENAME chart.min.js)
install(FILES LICENSE README.md DESTINATION ${data})

# The libraries. Their own targets name the build folder, so the package describes them anew.

vp_archives(VP_MODELS_ARCHIVES vp_soc)
vp_archives(VP_CONE_ARCHIVES vp_cone_explore vp_cone_report vp_cone_trace)
install(TARGETS ${VP_MODELS_ARCHIVES} ${VP_CONE_ARCHIVES} DESTINATION lib/apmu-vp)
install(CODE "vp_drop_lto_code([[${CMAKE_OBJCOPY}]] lib/apmu-vp [[${VP_MODELS_ARCHIVES}]])")

# The headers that are left out need Verilator's.
install(DIRECTORY analysis common models DESTINATION include/apmu-vp FILES_MATCHING PATTERN *.h
        PATTERN rtl EXCLUDE PATTERN verilated_* EXCLUDE PATTERN analysis/models EXCLUDE)
foreach(folder IN LISTS VP_PLUGIN_HEADER_FOLDERS)
  install(DIRECTORY platform/${folder}/ DESTINATION include/apmu-vp/platform/${folder} FILES_MATCHING PATTERN *.h)
endforeach()
install(FILES "${VP_INTERFACE_HEADER}" DESTINATION include/apmu-vp/platform/instruments/plugins)
install(FILES firmware/sdk/include/vp/boot_regs.h firmware/sdk/include/vp/dma_regs.h firmware/sdk/include/vp/regs.h
        DESTINATION include/apmu-vp/firmware/sdk/include/vp)

include(CMakePackageConfigHelpers)
configure_file(cmake/apmu-vp-config.cmake.in package/apmu-vp-config.cmake @ONLY)
write_basic_package_version_file(package/apmu-vp-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/apmu-vp-config.cmake"
              "${PROJECT_BINARY_DIR}/package/apmu-vp-config-version.cmake" DESTINATION lib/cmake/apmu-vp)

# The licences of what is compiled in or copied. cmake/copyright.txt says which is whose.

set(licences share/doc/apmu-vp/licences)
install(FILES cmake/copyright.txt DESTINATION share/doc/apmu-vp RENAME copyright)
install(FILES LICENSE DESTINATION ${licences} RENAME apmu-vp.txt)
install(FILES platform/report/html/assets/chart_js_licence.txt DESTINATION ${licences} RENAME chart.js.txt)
foreach(package libcli11-dev libeigen3-dev libxbyak-dev libxxhash-dev libzstd-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${licences} RENAME ${package}.txt OPTIONAL)
endforeach()
foreach(licence GPL-2 GPL-3 LGPL-3)
  install(FILES /usr/share/common-licenses/${licence} DESTINATION ${licences} OPTIONAL)
endforeach()
if(VP_RTL)
  foreach(file cva6/LICENSE cva6/LICENSE.Berkeley cva6/LICENSE.SiFive ibex/LICENSE ibex/NOTICE)
    cmake_path(GET file PARENT_PATH core)
    install(FILES "${VP_DEPS}/${file}" DESTINATION ${licences}/${core})
  endforeach()
endif()
