vp_test(jobs_test vp_jobs)
target_sources(jobs_test PRIVATE ../cli/vp_process.cpp)
target_compile_definitions(jobs_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(jobs_test vp)
