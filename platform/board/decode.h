#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "platform/board/decoders.h"
#include "platform/report/report.h"

// From captures to runs, and from runs to their results.

namespace vp::board {

/// The runs in some captures, before any file is written.
class FoundRuns {
 public:
  /// `assignments` are for logs in the published format. It tells `err` what it leaves out. Throws InputError.
  FoundRuns(const std::vector<std::string>& files, const std::vector<std::string>& assignments, std::ostream& err);

  const std::string& scenario() const { return scenario_; }
  const std::vector<std::string>& names() const { return names_; }
  /// Each run has its folder in `results`.
  std::vector<BoardRun> decode(const std::filesystem::path& results) const;

 private:
  using Decoder = std::function<BoardRun(const std::string& name, const std::filesystem::path& folder)>;

  std::vector<Passes> group_dumps(std::ostream& err) const;
  void add_published(const std::string& file, const std::vector<std::string>& assignments);
  void add(const Description& description, Decoder decoder);

  Captures captures_;
  std::string scenario_;
  std::vector<std::string> names_;
  std::vector<Decoder> decoders_;
};

struct BoardResults {
  /// The first run's scenario. An expectation on what the board does not measure is skipped.
  Report report;
  /// The text of results.json, with only the figures that the board measures.
  std::string json{};
  std::string summary{};
};

BoardResults board_results(const std::vector<BoardRun>& runs, const std::string& command);

}  // namespace vp::board
