#pragma once

#include <filesystem>

namespace vp {

/// The folder that holds firmware/ and scenarios/.
std::filesystem::path data_dir();

}  // namespace vp
