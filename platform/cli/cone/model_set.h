#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include "analysis/check/checker.h"
#include "analysis/model/family.h"
#include "platform/cli/cone/model_options.h"
#include "platform/cli/cone/read_data.h"

namespace vp::cone {

/// The models of one check, and the data as each of them sees them.
struct ModelSet {
  struct Member {
    /// As it was typed.
    std::string name;
    Family family;
    /// Those of --feature that the family has.
    std::vector<std::string> features;
    Checker checker;
    /// The place of its counters in `counter_lists`.
    std::size_t list = 0;
  };

  std::vector<Member> members;
  /// Those of the members, each once.
  std::vector<CounterList> counter_lists;
  /// For each of these, once the data are read.
  std::vector<Traces> traces;

  const Traces& traces_of(std::size_t model) const { return traces[members[model].list]; }
};

/// Loads `options.model`, and each of `arguments` that names a model too. The data stay in `arguments`. Warnings go to
/// `err`. Throws InputError.
ModelSet take_models(const ModelOptions& options, std::vector<std::string>& arguments, std::ostream& err);

}  // namespace vp::cone
