vp_test(bus_test vp_bus vp_devices vp_memory)
