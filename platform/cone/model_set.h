#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include "analysis/check/checker.h"
#include "analysis/model/family.h"
#include "platform/cone/model_options.h"

namespace vp::cone {

/// The models of one check, which share one reading of the data.
struct ModelSet {
  struct Member {
    /// As it was typed.
    std::string name;
    Family family;
    /// Those of --feature that the family has.
    std::vector<std::string> features;
    Checker checker;
    /// For each of the model's counters, its place in the set's.
    std::vector<std::size_t> columns;
  };

  std::vector<Member> members;
  /// Those of all members, each once.
  std::vector<std::string> counters;
};

/// Loads `options.model`, and each of `arguments` that names a model too. The data stay in `arguments`. Warnings go to
/// `err`. Throws InputError.
ModelSet take_models(const ModelOptions& options, std::vector<std::string>& arguments, std::ostream& err);

/// A name that --map gives to a counter serves no other counter of that model, but must still serve other models. This
/// is `map` with the assignments that see to that. Throws InputError.
std::vector<std::string> map_for_all(const ModelSet& set, std::vector<std::string> map);

}  // namespace vp::cone
