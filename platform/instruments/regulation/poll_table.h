#pragma once

#include <array>
#include <cstdint>
#include <filesystem>

#include "common/output_file.h"
#include "platform/instruments/regulation/periods.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/instruments/regulation/regulator_config.h"

namespace vp {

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
  void add_periods(RunResult& result, unsigned cores = VP_NUM_CORES) const;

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
  std::array<Core, VP_NUM_CORES> cores_{};
};

}  // namespace vp
