#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "common/input_error.h"
#include "platform/sim/run_config.h"
#include "platform/sim/value_spec.h"

namespace vp {

/// One thing that a scenario or --set can change. Its default is what its field holds in a new RunConfig.
struct Key {
  using Field = std::variant<bool*, std::uint32_t*, std::uint64_t*, double*, std::string*, Ways*, Texts*, Fidelity*>;
  /// Other keys, by name, and their values.
  using Implied = std::vector<std::pair<std::string, std::int64_t>>;

  std::string name;
  ValueSpec domain;
  std::function<Field(RunConfig&)> field;
  std::string description;
  /// It decides nothing in a run without firmware, which can therefore be reused.
  bool only_for_firmware = false;
  /// What a value stands for in keys that are not set themselves. May throw InputError.
  std::function<Implied(const Value&, const Origin&)> implies{};
  /// What it implies also replaces earlier settings of those keys, and what other keys imply.
  bool is_preset = false;
  /// For the user, if the value will not be taken as it is.
  std::function<std::optional<std::string>(const Value&, RunConfig)> notice{};

  /// `value` has passed the domain's check.
  void set(RunConfig& config, const Value& value) const;
  Value get(RunConfig& config) const;
};

/// For a key whose field is in one of the configuration's parts.
template <typename Part, typename Member>
auto field_of(Member Part::*member) {
  return [member](RunConfig& config) { return &(config.part<Part>().*member); };
}

}  // namespace vp
