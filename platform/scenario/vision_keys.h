#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/scenario/scenario.h"

// A vision kernel's width and height come from its image file, a named size, or their own keys: the last wins.

namespace vp {

bool names_image_file(const Setting& setting);
bool names_image_size(const Setting& setting);

/// The width, height and so on that an image file or a named size stands for. Throws InputError for a bad file.
std::vector<Setting> implied_settings(const Setting& setting);

/// Says so if `setting` names an image that `config` gives another size.
std::optional<std::string> scaling_notice(const Setting& setting, const RunConfig& config);

}  // namespace vp
