#pragma once

#include <string>

#include "common/input_error.h"

namespace vp {

/// The whole message, in a compiler's style: where, the cause, the excerpt, the notes and the hint.
std::string format_error(const InputError& error);

}  // namespace vp
