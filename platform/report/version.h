#pragma once

#include <string_view>

namespace vp {

/// Such as "0.1.0".
std::string_view version();

}  // namespace vp
