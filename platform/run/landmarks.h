#pragma once

#include <optional>

#include "platform/guest/image.h"
#include "platform/run/run_config.h"

namespace vp {

/// The instructions at which a program that knows nothing of the platform begins and ends its measured region, and
/// exits.
struct Landmarks {
  std::optional<Address> begin;
  /// Without one, the region ends when the function at `begin` returns.
  std::optional<Address> end;
  std::optional<Address> exit;
  /// `exit` is the C library's function, whose argument is the code.
  bool exit_has_code = false;
};

/// Throws InputError, with candidates, for a symbol that the program lacks.
Landmarks find_landmarks(const Image& program, const CoreConfig& core);

}  // namespace vp
