#pragma once

#include <string>
#include <string_view>

#include "platform/cli/command.h"

namespace vp {

/// As one word for a shell, on one line.
std::string shell_word(std::string_view text);

/// The command line that gives the same results: `arguments`, less those that decide none.
std::string reproducing_command(const Arguments& arguments, const Overrides& overrides = {});

}  // namespace vp
