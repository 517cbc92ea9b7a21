#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "platform/sim/figure.h"

// What a comparison needs of a folder: its results.json, or the baseline.json that was made of one.

namespace vp::compare {

inline constexpr const char* kBaselineFile = "baseline.json";

/// Each key's value, as it is printed.
using Keys = std::map<std::string, std::string>;

struct RunSnapshot {
  std::string name;
  std::string status{};
  std::string fidelity{};
  unsigned victim = 0;
  Keys config{};
  /// By their paths in results.json.
  std::map<std::string, double> figures{};
  /// Those of them that are partial.
  std::set<std::string> partial{};
  /// Those that its file declares.
  std::vector<FigureSpec> declared{};
};

struct Snapshot {
  std::string scenario;
  Keys config{};
  std::vector<RunSnapshot> runs{};
  /// Why a run has no result.
  std::map<std::string, std::string> faults{};
  /// The outcome of each expectation, and the verdict of each validation.
  std::map<std::string, std::string> checks{};
};

/// `given` is a folder, or the file in it. Throws InputError.
Snapshot read_snapshot(const std::filesystem::path& given);

/// The text of baseline.json. Nothing in it depends on the host.
std::string baseline_text(const Snapshot& snapshot);

}  // namespace vp::compare
