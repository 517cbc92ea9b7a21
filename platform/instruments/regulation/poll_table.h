#pragma once

#include <array>
#include <cstdint>
#include <filesystem>

#include "common/output_file.h"
#include "firmware/sdk/include/vp/regulator_log.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/sim/run_result.h"

namespace vp {

/// What a regulator logged of one core in one poll.
struct PollRow {
  /// Since the poll before.
  std::array<std::uint32_t, VP_NUM_COSTS> requests{};
  std::int64_t level = 0;
  std::uint32_t decision = VP_DECISION_NONE;
};

/// Writes regulator.csv.
class PollTable {
 public:
  explicit PollTable(const std::filesystem::path& file);

  /// Where the measured region begins, as far as is known before the next row.
  void measure_from(Cycle start);
  void add(std::uint64_t poll, Cycle cycle, unsigned core, const PollRow& row);
  void close() { file_.close(); }

  /// What follows from the rows and the core's requests in the measured region. `halts` counts commands.
  Regulation regulation(unsigned core, const RegulatorConfig& regulator, std::int64_t budget,
                        const RunResult& result) const;

 private:
  struct Core {
    std::int64_t deepest_debt = 0;
    std::int64_t deepest_measured_debt = 0;
    std::uint64_t halts = 0;
    std::uint64_t resumes = 0;
  };

  OutputFile file_;
  Cycle region_start_ = 0;
  std::array<Core, VP_NUM_CORES> cores_{};
};

}  // namespace vp
