#pragma once

#include <array>
#include <string>
#include <vector>

#include "platform/guest/image.h"
#include "platform/sim/run_config.h"

namespace vp {

inline constexpr std::array<std::string_view, 3> kBuiltInRegulators = {"token_bucket", "mempol", "memguard"};

/// The words of a VP_PARAMETER as the firmware will start with them; empty if it declares none of this name.
std::vector<std::uint32_t> parameter_of(const Image& firmware, const std::string& name);

/// The `regulator.*` keys and the shares are a built-in regulator's own parameters, so it gets them in any run.
bool has_built_in_regulator(const RunConfig& config);

struct RegulatorParameters {
  /// For the user: which parameters of their own firmware were replaced.
  std::vector<std::string> notices{};
  /// The keys that it has no parameter for.
  std::vector<std::string> skipped{};
};

/// Writes the `regulator.*` keys and the cores' shares into firmware that declares them. Throws InputError if the
/// firmware could not work with them.
RegulatorParameters set_regulator_parameters(Image& firmware, const RunConfig& config);

/// For a run that does not call that: a notice for each parameter whose keys are set, and have no effect on it.
std::vector<std::string> unused_regulator_settings(const Image& firmware, const RunConfig& config);

}  // namespace vp
