#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/input_error.h"
#include "platform/counters/counter_spec.h"

namespace vp {

/// A counter as a scenario describes it.
struct CounterWords {
  struct Word {
    std::string text;
    Origin origin;
  };

  Word name;
  /// By the names of counter_fields().
  std::map<std::string, Word> fields{};
};

const std::vector<std::string>& counter_fields();

/// Throws InputError, which points at the word at fault.
CounterSpec counter_from(const CounterWords& words, const Topology& topology);

}  // namespace vp
