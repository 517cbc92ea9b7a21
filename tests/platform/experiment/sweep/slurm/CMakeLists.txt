# Unknown to CTest, since it needs a cluster: scripts/test-slurm starts one, and runs this.
add_executable(real_slurm_test EXCLUDE_FROM_ALL real_slurm_test.cpp)
vp_one_unit(real_slurm_test)
target_link_libraries(real_slurm_test PRIVATE vp_common vp_test_support)
target_compile_options(real_slurm_test PRIVATE -O0)
target_link_options(real_slurm_test PRIVATE -fno-lto)
add_dependencies(real_slurm_test vp)
