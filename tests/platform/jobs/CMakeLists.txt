vp_test(jobs_test vp_jobs)
