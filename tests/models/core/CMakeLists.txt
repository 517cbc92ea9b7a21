vp_test(core_test vp_guest vp_tile_rtl vp_baseline_rtl)
