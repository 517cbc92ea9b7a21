#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "common/command_line.h"
#include "platform/scenario/experiment.h"
#include "platform/scenario/fidelity.h"

// What the commands that simulate have in common. Each reader checks an option's value, with the messages
// that a key would get, and stores it.

namespace vp {

inline constexpr std::int64_t kMostJobs = 100'000;

template <typename Held, typename Target>
CommandLine::Reader read_checked(Target& target, const ValueSpec& spec) {
  return [&target, spec](const std::string& option, const std::string& text) {
    target = std::get<Held>(spec.parse(option, text, {}));
  };
}

template <typename Target>
CommandLine::Reader read_integer(Target& target, std::int64_t min, std::int64_t max) {
  return read_checked<std::int64_t>(target, integers(min, max));
}

/// For "both", `overrides` ask for the RTL, which is the reference.
inline CommandLine::Reader read_fidelity(Overrides& overrides, bool& is_both) {
  return [&](const std::string& option, const std::string& text) {
    static constexpr std::array<std::string_view, 3> kChoices = {"rtl", "fast", "both"};
    std::string name;
    read_checked<std::string>(name, {.type = Type::kChoice, .choices = kChoices})(option, text);
    is_both = name == kChoices.back();
    overrides.fidelity = fidelity_option(is_both ? Fidelity::kRtl : fidelity_named(name), name);
  };
}

void declare_debug_options(CommandLine& line, DebugConfig& debug);

/// Gives them to the runs that are `named`, or to all if none is. Throws InputError.
void apply_debug_options(const DebugConfig& debug, const std::vector<std::string>& named, bool both_fidelities,
                         Experiment& experiment);

}  // namespace vp
