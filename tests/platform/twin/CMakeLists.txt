vp_test(twin_test vp_sim)
# The recorder sees every commit, and would take most of the time.
target_compile_options(twin_test PRIVATE -O1)
