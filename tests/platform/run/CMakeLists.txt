vp_test(run_test vp_run)
vp_test_with_errata(run_test
                    "KitTest.*Record*:KitTest.AStack*:KitTest.*Trap*:KitTest.ARemoved*:QueueTest.*:*Regulat*-*Rtl*")
