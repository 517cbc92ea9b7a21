set(VP_PACKAGE "${CMAKE_CURRENT_SOURCE_DIR}/vp_pkg.sv")

add_subdirectory(apmu)
add_subdirectory(llc)
add_subdirectory(spu)
add_subdirectory(tile)
