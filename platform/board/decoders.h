#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/board/dump.h"
#include "platform/instruments/regulation/poll_table.h"

// From the sections of a dump, or from a published log, to a run's files in `folder` and to its results.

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

/// The dumps of one run, by the pass of the profile. The first gives all the other figures.
using Passes = std::map<unsigned, Dump>;

/// The three below, and the header.
BoardRun decode_run(const std::string& name, const Passes& passes, const std::filesystem::path& folder);

/// regulator.csv and counters.csv.
void decode_tape(const Dump& dump, const std::filesystem::path& folder, BoardRun& run);
/// A file for each record. Returns the lines of text.
std::string decode_log(const Dump& dump, const std::filesystem::path& folder, BoardRun& run);
/// functions.csv and calls.csv.
void decode_profile(const Passes& passes, const std::filesystem::path& folder, BoardRun& run);

/// The table that the board's own regulator prints: iter,llc_rd,llc_wr,mem_rd,mem_wr,decision,token, for core 0.
/// Its footer is "--- end log (N entries) ---".
struct PublishedLog {
  struct Poll {
    std::uint64_t number = 0;
    PollRow row{};
    std::uint64_t line = 0;
    /// The file ends in it, perhaps in the middle of a number.
    bool may_be_cut = false;
  };

  std::vector<Poll> polls{};
  /// The lines that are no whole rows.
  std::vector<std::uint64_t> damaged{};
  /// How many polls the footer says there were.
  std::optional<std::uint64_t> entries{};
  /// Other logs in the file have a footer, and this one has none.
  bool lacks_footer = false;
  /// What came before the table, and after its footer.
  std::string console{};
};

/// One for each time that the polls start again; none if the file has no such table. Throws InputError.
std::vector<PublishedLog> read_published_logs(const std::string& file);

/// The published settings, with KEY=VALUE applied. Throws InputError.
Description describe_published(const std::string& scenario, const std::vector<std::string>& assignments);

BoardRun decode_published(const std::string& name, const PublishedLog& log, const Description& description,
                          const std::filesystem::path& folder);

}  // namespace vp::board
