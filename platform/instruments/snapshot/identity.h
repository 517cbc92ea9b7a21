#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "platform/sim/run_plan.h"

namespace vp::snapshot {

/// What a saved state has to share with a run that restores it. Each entry's name is for messages.
struct Identity {
  using Facts = std::map<std::string, std::string>;

  bool operator==(const Identity&) const = default;

  /// Values that can be shown.
  Facts soc{};
  /// Digests.
  Facts programs{};
  /// A run with another keeps all but the APMU. Empty for none.
  std::string firmware{};
};

/// These matter only in some states. Any fact that a saved state lacks is not compared.
inline constexpr const char* kLlcShape = "the LLC, part of which is a scratchpad,";
inline constexpr const char* kHaltHandler = "the halt handler, which only a run with firmware installs,";
inline constexpr const char* kRegionMarks = "the measured region, which has begun,";
/// Of the entry of `console.input` with this index.
std::string input_line_fact(std::size_t index);

/// The stub's parameter that a restore brings up to date.
inline constexpr const char* kForbiddenWays = "vp_param_forbidden_ways";

Identity identity_of(const RunPlan& plan);
Identity shared_identity_of(const RunPlan& plan);
/// The first, in words that can follow a file's name.
std::optional<std::string> difference(const Identity& saved, const Identity& run);

}  // namespace vp::snapshot
