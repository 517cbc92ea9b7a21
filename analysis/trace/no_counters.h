#pragma once

#include "common/input_error.h"

namespace vp::cone {

/// The data hold none of the counters that were looked for, though they may hold those of another model.
class NoCounters : public InputError {
 public:
  using InputError::InputError;
  explicit NoCounters(const InputError& error) : InputError(error) {}
};

}  // namespace vp::cone
