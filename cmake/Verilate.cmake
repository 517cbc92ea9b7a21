set(VP_VERILATOR_ROOT "${VP_DEPS}/verilator/share/verilator" CACHE PATH "The folder with verilator-config.cmake")
set(VERILATOR_ROOT "${VP_VERILATOR_ROOT}")
set(OBJCACHE_ENABLED OFF CACHE BOOL "" FORCE)  # ccache is the launcher of every compile already.
find_package(verilator REQUIRED PATHS "${VP_VERILATOR_ROOT}" NO_DEFAULT_PATH)
# Verilator's version joins a list of paths without quotes, which splits any path that has a space.
function(json_get_list result json section variable)
  string(JSON items ERROR_VARIABLE absent GET "${json}" ${section} ${variable})
  string(REGEX MATCHALL "\"[^\"]*\"" items "${items}")
  list(JOIN items " " items)
  set(${result} "${items}" PARENT_SCOPE)
endfunction()
find_program(PATCH patch REQUIRED)

# vp_patched_tree(DESTINATION FROM tree FOLDERS folder... PATCHES file...)
# Copies folders of an upstream tree and patches the copy, again whenever the pin or a patch changes.
function(vp_patched_tree destination)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FROM" "FOLDERS;PATCHES")
  set(wanted "${arg_FROM};${arg_FOLDERS}")
  foreach(input IN LISTS arg_PATCHES ITEMS "${arg_FROM}/.installed")
    file(SHA256 "${input}" hash)
    list(APPEND wanted ${hash})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${input}")
  endforeach()
  if(EXISTS "${destination}/.patched")
    file(READ "${destination}/.patched" present)
    if(present STREQUAL wanted)
      return()
    endif()
  endif()

  file(REMOVE_RECURSE "${destination}")
  foreach(folder IN LISTS arg_FOLDERS)
    file(COPY "${arg_FROM}/${folder}/" DESTINATION "${destination}/${folder}")
  endforeach()
  foreach(patch IN LISTS arg_PATCHES)
    execute_process(COMMAND "${PATCH}" --silent --fuzz=0 -p1 -i "${patch}"
                    WORKING_DIRECTORY "${destination}" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
  # Copies keep upstream's dates, so a file that lost its patch would look up to date.
  file(GLOB_RECURSE copies "${destination}/*.sv")
  file(TOUCH ${copies})
  file(WRITE "${destination}/.patched" "${wanted}")
endfunction()

add_custom_target(lint_rtl)

# vp_verilate_traced(PLAIN TOP ARGUMENT...): the objects PLAIN_traced, of the library PLAIN's design with tracing.
# Unlike verilate(), it runs Verilator only when they are built.
function(vp_verilate_traced plain top)
  set(name ${plain}_traced)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  set(scope "${PROJECT_SOURCE_DIR}/rtl/tracing.vlt")
  set(join "${PROJECT_SOURCE_DIR}/cmake/JoinVerilated.cmake")
  get_target_property(inputs ${plain} SOURCES)
  list(FILTER inputs INCLUDE REGEX "[.](sv|svh|vlt)$")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT "${folder}/model.cpp" "${folder}/rest.cpp" "${folder}/generated/V${top}.h"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${folder}/generated"
    COMMAND "${CMAKE_COMMAND}" -E env "VERILATOR_ROOT=${VERILATOR_ROOT}" "${VERILATOR_BIN}" --cc --prefix V${top}
            --top ${top} --Mdir "${folder}/generated" --trace-vcd --trace-structs --no-trace-params --no-trace-top
            "${scope}" ${ARGN}
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" -P "${join}"
    DEPENDS ${inputs} "${scope}" "${join}" "${VERILATOR_BIN}" COMMENT "Verilating ${top} with tracing" VERBATIM)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${folder}/model.cpp" "${folder}/rest.cpp")
  set_source_files_properties("${folder}/model.cpp" PROPERTIES COMPILE_OPTIONS -Og)
  target_compile_options(${name} PRIVATE -w -O0)
  target_include_directories(${name} SYSTEM PUBLIC "${folder}/generated" "${VERILATOR_ROOT}/include"
                                                   "${VERILATOR_ROOT}/include/vltstd")
endfunction()

# vp_verilate(NAME TOP module SOURCES file... [ARGS flag...] [OPT flag...] [NO_LINT])
# Makes the library NAME with the class V<module>, and NAME_traced. Adds the design to the lint_rtl target.
function(vp_verilate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_LINT" "TOP" "SOURCES;ARGS;OPT")
  set(sources "${PROJECT_SOURCE_DIR}/rtl/upstream.vlt" ${arg_SOURCES})
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  list(APPEND arg_ARGS "-I${CMAKE_CURRENT_SOURCE_DIR}")
  set(flags -O3 --unroll-count 256 --x-assign fast --x-initial fast --noassert --quiet ${arg_ARGS})
  add_library(${name} STATIC)
  verilate(${name} PREFIX V${arg_TOP} TOP_MODULE ${arg_TOP} DIRECTORY "${folder}" SOURCES ${sources}
           OPT_FAST ${arg_OPT} OPT_SLOW -O0 VERILATOR_ARGS ${flags})
  vp_verilate_traced(${name} ${arg_TOP} ${flags} ${sources})
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES SYSTEM ON)
  if(NOT arg_NO_LINT)
    add_custom_target(lint_${name}
      COMMAND "${CMAKE_COMMAND}" -E env "VERILATOR_ROOT=${VERILATOR_ROOT}" "${VERILATOR_BIN}"
              --lint-only -Wall --quiet --unroll-count 256 --top-module ${arg_TOP} ${arg_ARGS} ${sources}
      VERBATIM)
    add_dependencies(lint_rtl lint_${name})
  endif()
endfunction()
