#pragma once

#include <deque>
#include <string>
#include <vector>

#include "common/input_error.h"
#include "models/bus/cycle.h"

namespace vp {

struct ScriptedInput {
  Cycle cycle = 0;
  std::string bytes;
};

/// Reads the value of `console.input`. Throws InputError.
std::deque<ScriptedInput> parse_console_script(const std::vector<std::string>& entries, const Origin& origin);

}  // namespace vp
