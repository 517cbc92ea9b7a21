vp_test(coherence_test vp_sim)
