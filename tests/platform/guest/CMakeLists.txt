vp_test(guest_test vp_sim)
