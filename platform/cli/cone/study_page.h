#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/check/checker.h"
#include "analysis/check/options.h"
#include "analysis/model/family.h"
#include "analysis/report/study.h"
#include "platform/cli/cone/subcommands.h"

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

/// The HTML of --report. However large the study, it has a bounded number of cells, charts and drawings, and says what
/// it leaves out.
std::string study_page(const Study& study, const ModelSet& models, const CheckOptions& options);

}  // namespace vp::cone
