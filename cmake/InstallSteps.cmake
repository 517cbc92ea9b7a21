# Functions that run while `cmake --install` does.

# ./vp builds the tracing program only when a run needs it, so it may be absent, or older than vp's libraries.
function(vp_build_if_stale build_dir programs libraries)
  set(stale "")
  foreach(program IN LISTS programs)
    foreach(library IN LISTS libraries)
      if("${library}" IS_NEWER_THAN "${program}")  # Also if either is absent.
        set(stale "${program}")
      endif()
    endforeach()
  endforeach()
  if(NOT stale)
    return()
  endif()

  # Under sudo, a build would leave files that the folder's owner cannot replace.
  execute_process(COMMAND test -O "${build_dir}" RESULT_VARIABLE foreign)
  if(foreign)
    message(FATAL_ERROR "${stale} is not up to date. As the owner of the build folder, first run\n"
                        "  cmake --build '${build_dir}' --target vp_programs")
  endif()
  message(STATUS "Building what is missing or stale, which may take a few minutes")
  execute_process(COMMAND "${CMAKE_COMMAND}" --build "${build_dir}" --target vp_programs COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# GCC's linker plug-in takes up intermediate code even without -flto, and fails if another version wrote it.
function(vp_drop_lto_code objcopy folder libraries)
  foreach(library IN LISTS libraries)
    execute_process(COMMAND "${objcopy}" --remove-section=.gnu.lto_* --remove-section=.gnu.debuglto_*
                            "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${folder}/lib${library}.a" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endfunction()
