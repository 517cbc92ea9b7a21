if(TARGET vp_monitor_rtl OR VP_SANITIZE)
  vp_test(monitor_twin_test vp_monitor)
  target_sources(monitor_twin_test PRIVATE ../apmu_bench.cpp)
endif()
