vp_test(jobs_test vp_jobs)
add_dependencies(jobs_test vp)
