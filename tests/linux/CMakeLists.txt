# Unknown to CTest, since it needs the kernel: scripts/test-linux builds that, and runs this.
file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
add_executable(linux_test EXCLUDE_FROM_ALL ${sources})
vp_one_unit(linux_test)
target_link_libraries(linux_test PRIVATE vp_common vp_test_support)
target_compile_options(linux_test PRIVATE -O0)
target_link_options(linux_test PRIVATE -fno-lto)
add_dependencies(linux_test vp)
