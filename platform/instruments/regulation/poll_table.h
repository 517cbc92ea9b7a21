#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/csv.h"
#include "common/json.h"
#include "common/output_file.h"
#include "firmware/sdk/include/vp/regulator_log.h"
#include "models/bus/cycle.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/instruments/regulation/regulator_config.h"

// A regulator's polls: regulator.csv, and what its rows add up to.

namespace vp {

/// What a regulator logged of one core in one poll.
struct PollRow {
  /// Since the poll before.
  std::array<std::uint32_t, VP_NUM_COSTS> requests{};
  std::int64_t level = 0;
  std::uint32_t decision = VP_DECISION_NONE;
};

inline constexpr std::array kPeriodKinds = {"full", "after_halt", "halted", "after_resume"};
/// In the order of vp/regulator_log.h.
inline constexpr std::array kRequestKinds = {"llc_reads", "llc_writes", "mem_reads", "mem_writes"};

/// One core's mean requests in the polling periods that lie wholly in the measured region, by what the regulator had
/// last told the core when the period began.
class Periods {
 public:
  /// As far as is known before the next row. `to` is kNever while the region is open, and it may open again.
  void measure(Cycle from, Cycle to);
  void add(Cycle ended, const PollRow& row);
  /// As in results.json.
  Json means() const;

 private:
  enum Kind { kFull, kAfterHalt, kHalted, kAfterResume };
  struct Sums {
    std::uint64_t count = 0;
    std::array<std::uint64_t, VP_NUM_COSTS> requests{};
  };

  Cycle from_ = 0;
  Cycle to_ = kNever;
  /// Of the periods since `from_`, and of those among them that had ended by `to_`.
  std::array<Sums, kPeriodKinds.size()> since_start_{};
  std::array<Sums, kPeriodKinds.size()> measured_{};
  Kind kind_ = kFull;
  Cycle began_ = 0;
};

inline constexpr const char* kRegulatorFile = "regulator.csv";

/// Writes regulator.csv.
class PollTable {
 public:
  explicit PollTable(const std::filesystem::path& file);

  /// The measured region, as far as is known before the next row. `to` is kNever while it is open.
  void measure(Cycle from, Cycle to);
  void add(std::uint64_t poll, Cycle cycle, unsigned core, const PollRow& row);
  void close() { file_.close(); }

  /// What follows from the rows and the core's requests in the measured region. `halts` counts commands.
  Regulation regulation(unsigned core, const RegulatorConfig& regulator, std::int64_t budget,
                        const RunResult& result) const;
  /// For a log without gaps.
  void add_periods(RunResult& result, unsigned cores) const;

 private:
  struct Core {
    std::int64_t deepest_debt = 0;
    std::int64_t deepest_measured_debt = 0;
    std::uint64_t halts = 0;
    std::uint64_t resumes = 0;
    Periods periods;
  };

  OutputFile file_;
  Cycle region_start_ = 0;
  std::array<Core, VP_MAX_CORES + 1> cores_{};
};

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
