vp_test(bus_test vp_bus)
