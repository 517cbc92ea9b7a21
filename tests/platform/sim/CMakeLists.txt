vp_test(sim_test vp_sim)
vp_test_with_errata(sim_test
                    "KitTest.*Record*:KitTest.AStack*:KitTest.*Trap*:KitTest.ARemoved*:QueueTest.*:*Regulat*-*Rtl*")
