#pragma once

#include <gmock/gmock.h>

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/constraints.h"
#include "analysis/model/family.h"
#include "analysis/model/signatures.h"

namespace vp::cone {

inline constexpr std::string_view kWriteBackCache = R"(ACTIONS { Probe; Fill; }
COUNTER_GROUPS { refs : reads, writes; }
FLOW {
    incr refs;
    switch Kind { Read => incr reads; Write => incr writes; };
    do Probe;
    switch Tag { Hit => next finish; Miss => incr misses; do Fill; };
    switch Victim { Clean => pass; Dirty => incr writebacks; };
finish:
    switch Kind { Read => done; Write => pass; };        # Kind is already decided: no new branch
    switch Tag { Hit => pass; Miss => incr write_misses; };
    done;
}
)";

inline Model model_of(std::string_view text, const std::vector<std::string>& features = {}) {
  return instantiate(parse_family(text), features);
}

inline std::set<Signature> signatures_of(const Model& model) {
  const SignatureSet packed = distinct_signatures(model).value();
  std::set<Signature> signatures;
  for (std::size_t index = 0; index < packed.size(); ++index) signatures.insert(packed[index]);
  EXPECT_EQ(signatures.size(), packed.size());
  return signatures;
}

inline std::vector<std::string> constraint_texts(const Model& model) {
  const Constraints constraints = constraints_of(model);
  std::vector<std::string> texts;
  for (const Vector& row : constraints.equalities) texts.push_back(format_constraint(model.counters, row, true));
  for (const Vector& row : constraints.inequalities) texts.push_back(format_constraint(model.counters, row, false));
  return texts;
}

/// `text` `count` times over, with the number of the time for each '@'.
inline std::string numbered(std::string_view text, int count) {
  std::string all;
  for (int number = 0; number < count; ++number) {
    for (const char letter : text) all += letter == '@' ? std::to_string(number) : std::string(1, letter);
  }
  return all;
}

}  // namespace vp::cone
