# Each of these folders has a function register_NAME(Registry&). Instruments are called in this order.
set(features
  sim
  scenario
  workloads/disparity
  workloads/mser
  workloads/sift
  workloads/stitch
  workloads/paging
  workloads/stressor
  workloads/microbenchmarks
  instruments/dma  # These three first, so that the others find their blocks.
  instruments/plugins
  instruments/dram
  instruments/linux  # Before those that rehearse, which need its booted state.
  instruments/regulation
  instruments/profile
  instruments/hotspots
  instruments/tasks
  instruments/sampler
  instruments/pe_log
  instruments/metrics
  instruments/console
  instruments/diagnosis
  instruments/series
  instruments/errata
  instruments/host  # Behind those that name their own files, which a guest must not replace.
  instruments/snapshot
  instruments/trace
  instruments/timeline
  instruments/wave
  instruments/gdb  # Last, so that the files are whole while a debugger looks at how the run ended.
)

file(GLOB_RECURSE lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

add_library(vp_features STATIC "${CMAKE_CURRENT_BINARY_DIR}/features.cpp")
foreach(folder IN LISTS features)
  cmake_path(GET folder FILENAME name)
  if(NOT TARGET vp_${name})
    vp_library(vp_${name} ${folder} vp_sim vp_vision)
  endif()
  target_link_libraries(vp_features PUBLIC vp_${name})
  string(APPEND declarations "void register_${name}(Registry&);\n")
  string(APPEND calls "    register_${name}(made);\n")
endforeach()
configure_file(features.cpp.in features.cpp)
