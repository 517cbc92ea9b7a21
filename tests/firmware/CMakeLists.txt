vp_test(firmware_test vp_sim)
target_sources(firmware_test PRIVATE ../models/monitor/apmu_bench.cpp)
target_include_directories(firmware_test PRIVATE "${PROJECT_SOURCE_DIR}/firmware/sdk/include")
vp_test_with_errata(firmware_test "*-SlidingWindowTest.*:BudgetTest.*:*BudgetProperty.*")
