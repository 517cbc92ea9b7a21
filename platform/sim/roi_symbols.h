#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/guest/image.h"
#include "platform/sim/run_config.h"

namespace vp {

/// An instruction, at its run address or where it is loaded.
struct Landmark {
  Address linked = 0;
  Address loaded = 0;

  bool operator==(Address pc) const { return pc == linked || pc == loaded; }
};

/// The instructions at which a program that knows nothing of the platform begins and ends its measured region, and
/// exits.
struct RoiSymbols {
  std::optional<Landmark> begin;
  /// Without one, the region ends when the function at `begin` returns.
  std::optional<Landmark> end;
  std::optional<Landmark> exit;
  /// `exit` is the C library's function, whose argument is the code.
  bool exit_has_code = false;
};

/// The function or label that `key` names; none if `name` is empty. Throws InputError, with candidates, for a symbol
/// that the program lacks.
std::optional<Landmark> find_landmark(const Image& program, const std::string& name, std::string_view key);

/// Throws likewise.
RoiSymbols find_roi_symbols(const Image& program, const CoreConfig& core);

}  // namespace vp
