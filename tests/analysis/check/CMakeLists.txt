# Apart from the tests, so that its loops are optimised.
add_library(vp_cone_trials STATIC "${PROJECT_SOURCE_DIR}/bench/cone/trials.cpp"
            "${PROJECT_SOURCE_DIR}/bench/cone/pair_trials.cpp")
target_link_libraries(vp_cone_trials PUBLIC vp_cone_check)

vp_test(cone_check_test vp_cone_trials)
