#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/board/board_run.h"

// The table that the board's own regulator prints: iter,llc_rd,llc_wr,mem_rd,mem_wr,decision,token, for core 0.
// Its footer is "--- end log (N entries) ---".

namespace vp::board {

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
