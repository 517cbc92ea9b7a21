#pragma once

#include <map>
#include <string>
#include <string_view>

#include "platform/board/bundle.h"

namespace vp::board {

/// Every bundle has this file.
inline constexpr std::string_view kBundleSource = "vp_bundle.c";

/// The content of each file, by its path in the bundle. `command` is what made it.
std::map<std::string, std::string> bundle_files(const Bundle& bundle, const std::string& command);

}  // namespace vp::board
