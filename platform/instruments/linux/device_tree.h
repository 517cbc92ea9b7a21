#pragma once

#include <string>

#include "platform/sim/run_config.h"

namespace vp::linux {

inline constexpr const char* kTreeFile = "soc.dts";

/// The source of the SoC's tree, from its topology.
std::string device_tree_source(const RunConfig& config);

/// That tree or the user's, with the place of the initramfs and the kernel's arguments. Throws InputError.
std::string device_tree_blob(const RunConfig& config, Address initramfs_bytes);

}  // namespace vp::linux
