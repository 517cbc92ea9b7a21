find_package(nlohmann_json REQUIRED)

vp_test(profile_test vp_profile nlohmann_json::nlohmann_json)
target_sources(profile_test PRIVATE ../cli/vp_process.cpp)
target_compile_definitions(profile_test PRIVATE VP_PROGRAM="$<TARGET_FILE:vp>")
add_dependencies(profile_test vp)
vp_test_with_errata(profile_test "Profile.*-*Rtl*")
