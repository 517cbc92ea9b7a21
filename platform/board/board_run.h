#pragma once

#include <array>
#include <cstdint>
#include <filesystem>

#include "platform/board/description.h"
#include "platform/instruments/regulation/poll_table.h"

namespace vp::board {

/// What the board told of one run. Of `result`, only the fields that results.json gets for it have a meaning.
struct BoardRun {
  std::string name;
  Description description;
  RunResult result{};
  /// The published log has one core, and does not say how its program ended.
  bool is_published_log = false;
  /// Nothing is damaged, and nothing was lost for lack of room.
  bool is_complete = true;

  /// Something is missing from its files.
  void report_loss(std::string warning) {
    is_complete = false;
    result.warnings.push_back(std::move(warning));
  }
};

/// Fills in the first `cores` cores' regulation, once their measured requests are known and `polls` is closed.
void add_regulation(BoardRun& run, const PollTable& polls, unsigned cores,
                    std::optional<std::uint64_t> missed_periods = {});

CoreTally tally_of(const std::array<std::uint64_t, VP_NUM_COSTS>& requests);

}  // namespace vp::board
