#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "platform/instruments/series/binned_series.h"
#include "platform/report/results_json.h"

namespace vp::page {

/// What the report plots of one core's rows in regulator.csv. Its size does not grow with the log's.
struct LoggedCore {
  struct Poll {
    Cycle time = 0;
    double level = 0;
    /// The last command, this poll's included, was a halt.
    bool halted = false;
  };

  /// Tokens.
  BinnedSeries level;
  /// In percent: the time between a halt command and its resume, and the weighted requests over the peak rate.
  BinnedSeries halted;
  BinnedSeries bandwidth;
  /// Consecutive polls around the one with the lowest level.
  std::vector<Poll> close_up;
  std::size_t polls = 0;
};

struct LoggedPolls {
  /// What is known of the run from elsewhere.
  struct Settings {
    /// The time between polls, for a log without cycles.
    std::optional<double> period;
    /// For each of the log's four kinds of request, the cycles that one is worth at the peak rate.
    std::optional<std::array<double, 4>> costs;
  };

  /// Or else times are the polls' numbers.
  bool in_cycles = false;
  std::array<LoggedCore, VP_MAX_CORES + 1> cores;
};

/// A log without a `core` column, as the board's, is core 0's. Throws InputError.
LoggedPolls read_logged_polls(const std::filesystem::path& file, const LoggedPolls::Settings& settings);

/// What the report plots of one field of a VP_RECORD. Its size does not grow with the number of rows.
struct RecordField {
  std::string record;
  std::string name;
  /// By core, if the record has a field `core` that holds cores' numbers. Otherwise there is one, without a key.
  std::map<std::optional<unsigned>, BinnedSeries> series{};
};

/// Each value holds until the next row, or until `end`. Throws InputError.
std::vector<RecordField> read_record(const std::filesystem::path& file, Cycle end);

/// A function on one path of calls.
struct Flame {
  std::string name{};
  /// Its callees' included.
  double cycles = 0;
  std::vector<Flame> callees{};
};

/// Of folded stacks: a root without a name, whose callees are the cores. Throws InputError.
Flame read_flames(const std::filesystem::path& file);

/// What a folder holds of one run.
struct Run {
  std::string name;
  /// Its object in results.json, its keys, and its series.json.
  Field result{};
  Field config{};
  Field series{};
  std::optional<LoggedPolls> log{};
  std::vector<RecordField> records{};
  Flame flames{};
  /// A long one lacks its middle.
  std::string console{};
  /// The second run of --fidelity both.
  bool is_twin = false;
  /// With --program, how many cores run core 0's.
  unsigned harts = 0;

  /// The DMA engine comes after the cores.
  bool is_dma(unsigned index) const { return result["dma"] && index == result["cores"].items().size(); }
  Field core(unsigned index) const { return is_dma(index) ? result["dma"] : result["cores"].at(index); }
  Field series_of(unsigned index) const { return is_dma(index) ? series["dma"] : series["cores"].at(index); }
  Field core_key(unsigned index, std::string_view key) const;
  /// Those that ran anything, as far as the folder tells.
  std::vector<unsigned> busy_cores() const;
  unsigned victim() const { return victim_of(result); }
  /// Tokens per cycle at a share of 100%; 0 if its keys do not tell.
  double peak_token_rate() const;
  /// Such as "Core 1: mm_rw".
  std::string core_title(unsigned index) const;
  /// No simulator has watched it.
  bool is_from_board() const;
  bool is_regulated() const { return log || core(0)["regulation"]; }
};

struct ResultsFolder {
  Field results;
  /// Each twin follows its run.
  std::vector<Run> runs{};
  /// What the report must do without.
  std::vector<std::string> notices{};

  /// The run whose charts show first: a regulated one, with as many busy cores as any.
  std::string featured_run() const;
};

/// `results_json` is the text of the folder's results.json. Throws InputError if a file is damaged.
ResultsFolder read_results_folder(const std::filesystem::path& folder, std::string_view results_json);

}  // namespace vp::page
