#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/csv_reader.h"
#include "platform/instruments/regulation/poll_table.h"

namespace vp {

/// A row of regulator.csv. What is not read is 0: the board's own log, with no `core`, is core 0's.
struct LoggedPoll {
  std::uint64_t number = 0;
  Cycle cycle = 0;
  unsigned core = 0;
  PollRow row{};
};

/// Those that PollTable writes.
const std::vector<std::string>& poll_columns();

/// Reads regulator.csv, or a table with some of its columns. Throws InputError.
class PollReader {
 public:
  /// It reads the decision and the `needed` columns. `hint` is for a header that lacks one.
  PollReader(CsvReader& csv, std::vector<std::string> needed, const char* hint);

  /// None at the end. After an error it goes on with the next row.
  std::optional<LoggedPoll> next();

 private:
  CsvReader& csv_;
  std::vector<std::string> needed_;
};

}  // namespace vp
