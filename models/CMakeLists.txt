vp_library(vp_bus bus PkgConfig::SystemC)
vp_library(vp_devices devices vp_bus)
vp_library(vp_memory memory vp_bus)
add_subdirectory(monitor)
