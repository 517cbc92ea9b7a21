vp_test(isa_test vp_sim)
