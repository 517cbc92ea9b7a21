vp_library(vp_cone_explore . vp_cone_check vp_cone_model)

# `vp cone explore` is in a library that is declared later.
function(vp_link_explore)
  if(TARGET vp_cone_cli)
    target_link_libraries(vp_cone_cli PRIVATE vp_cone_explore)
  endif()
endfunction()
cmake_language(DEFER DIRECTORY "${PROJECT_SOURCE_DIR}" CALL vp_link_explore)
