#pragma once

#include <string>
#include <vector>

#include "platform/board/board_run.h"
#include "platform/report/report.h"

namespace vp::board {

struct BoardResults {
  /// The first run's scenario. An expectation on what the board does not measure is skipped.
  Report report;
  /// The text of results.json, with only the figures that the board measures.
  std::string json{};
  std::string summary{};
};

BoardResults board_results(const std::vector<BoardRun>& runs, const std::string& command);

}  // namespace vp::board
