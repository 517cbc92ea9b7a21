#pragma once

#include <string>

namespace vp {

/// A save file for GTKWave that shows the signals of most interest, in groups.
std::string gtkwave_layout();

}  // namespace vp
