#pragma once

#include <filesystem>
#include <optional>

#include "common/input_error.h"

// A run's own process cannot throw to the parent, so it leaves a refusal in its folder.

namespace vp {

void leave_refusal(const std::filesystem::path& folder, const InputError& refusal);
/// With its cause and hint.
std::optional<InputError> find_refusal(const std::filesystem::path& folder);

}  // namespace vp
