vp_test(devices_test vp_devices)
