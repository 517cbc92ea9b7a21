vp_test(memory_test vp_memory_rtl)
