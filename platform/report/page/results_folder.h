#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/report/field.h"
#include "platform/report/page/logged_polls.h"
#include "platform/report/page/records.h"

namespace vp::page {

/// What a folder holds of one run.
struct Run {
  std::string name;
  /// Its object in results.json, its keys, and its series.json.
  Field result{};
  Field config{};
  Field series{};
  std::optional<LoggedPolls> log{};
  std::vector<RecordField> records{};
  /// A long one lacks its middle.
  std::string console{};
  /// The second run of --fidelity both.
  bool is_twin = false;
  /// With --program, how many cores run core 0's.
  unsigned harts = 0;

  Field core(unsigned index) const { return result["cores"].at(index); }
  Field core_key(unsigned index, std::string_view key) const;
  /// Those that ran anything, as far as the folder tells.
  std::vector<unsigned> busy_cores() const;
  unsigned victim() const;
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
