vp_test(profile_test vp_sim)
add_dependencies(profile_test vp)
vp_test_with_errata(profile_test "Profile.*-*Rtl*")
