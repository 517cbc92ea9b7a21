#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

// JSON as text, since nlohmann's numbers end at 64 bits and ours do not.

namespace vp::cone {

/// Each key with its value, which is JSON already.
using JsonMembers = std::vector<std::pair<std::string, std::string>>;

/// Bytes that are not UTF-8 are replaced.
std::string json_string(std::string_view text);
std::string json_strings(const std::vector<std::string>& texts);
/// Null unless finite.
std::string json_number(double number);

/// A short one stays on one line; a long one is indented.
std::string json_array(const std::vector<std::string>& values);
std::string json_object(const JsonMembers& members);

}  // namespace vp::cone
