#pragma once

#include <string>

#include "platform/soc/topology.h"

namespace vp {

/// A save file for GTKWave that shows the signals of most interest, in groups.
std::string gtkwave_layout(const Topology& topology);

}  // namespace vp
