#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "models/bus/cycle.h"

// Compares what two models did with the same inputs. A Record has a `cycle`, `==`, and `text()` for one line.

namespace vp::test {

/// The records before `end`. Of those for which a Record's `is_frequent()` holds, only the last few are shown.
template <typename Record>
std::string lead_up(const std::vector<Record>& trace, std::size_t end) {
  constexpr std::size_t kRecords = 24;
  std::string text;
  for (std::size_t index = end, shown = 0; index-- != 0 && shown < kRecords;) {
    if constexpr (requires { trace[index].is_frequent(); }) {
      constexpr std::size_t kWithFrequent = 4;
      if (trace[index].is_frequent() && shown >= kWithFrequent) continue;
    }
    text.insert(0, "  " + trace[index].text() + '\n');
    ++shown;
  }
  return text;
}

struct Divergence {
  Cycle cycle = kNever;
  /// What led up to it, and how each side went on. Empty if the two are the same.
  std::string text{};
};

template <typename Record>
Divergence first_divergence(const std::vector<Record>& expected, const std::vector<Record>& found) {
  constexpr std::size_t kAfter = 6;
  const std::size_t first = std::ranges::mismatch(expected, found).in1 - expected.begin();
  if (first == expected.size() && first == found.size()) return {};
  Divergence divergence{.text = "both:\n" + lead_up(expected, first)};
  for (const std::vector<Record>* side : {&expected, &found}) {
    if (first < side->size()) divergence.cycle = std::min(divergence.cycle, (*side)[first].cycle);
    divergence.text += side == &expected ? "expected:\n" : "found:\n";
    for (std::size_t index = first; index < std::min(first + kAfter, side->size()); ++index) {
      divergence.text += "  " + (*side)[index].text() + '\n';
    }
  }
  return divergence;
}

}  // namespace vp::test
