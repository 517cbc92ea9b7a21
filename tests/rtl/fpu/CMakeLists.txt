get_directory_property(tile_sources DIRECTORY "${PROJECT_SOURCE_DIR}/rtl/tile" DEFINITION core_sources)
get_directory_property(tile_args DIRECTORY "${PROJECT_SOURCE_DIR}/rtl/tile" DEFINITION cva6_args)
# The tile's lint covers what is ours of the FPU.
vp_verilate(vp_fpu_bench TOP fpu_bench SOURCES ${tile_sources} "${CMAKE_CURRENT_SOURCE_DIR}/fpu_bench.sv"
            ARGS ${tile_args} "-I${PROJECT_SOURCE_DIR}/rtl/fpu" OPT -O1 NO_LINT)
vp_test(fpu_test vp_fpu_bench vp_softfloat_oracle)
