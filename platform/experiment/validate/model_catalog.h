#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace vp::cone {

std::vector<std::string> built_in_models();

/// The file of that name, or else the built-in model. Throws InputError if there is neither.
std::filesystem::path find_model(const std::string& name);

}  // namespace vp::cone
