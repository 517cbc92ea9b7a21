#pragma once

#include <array>

#include "common/output_file.h"
#include "platform/soc/soc.h"

namespace vp {

/// Drains the ring of vp/regulator_log.h from the DSPM into regulator.csv, at no cost in cycles.
class RegulatorLog {
 public:
  /// Drain at least this often: the ring then lasts for polls as short as 128 cycles.
  static constexpr Cycle kDrainCycles = 2048;

  RegulatorLog(Soc& soc, Address ring, const std::filesystem::path& file);

  /// False if the firmware has overwritten records that were not yet drained.
  bool drain();
  void close() { file_.close(); }
  /// As of the last poll.
  bool in_debt(unsigned core) const { return levels_.at(core) < 0; }
  Cycle last_poll() const { return cycle_; }
  std::int64_t deepest_debt(unsigned core) const { return deepest_debts_.at(core); }

 private:
  template <typename T>
  T read(Address offset);

  Soc& soc_;
  Address ring_;
  OutputFile file_;
  std::uint64_t polls_ = 0;
  Cycle cycle_ = 0;
  std::array<std::int32_t, VP_NUM_CORES> levels_{};
  std::array<std::int64_t, VP_NUM_CORES> deepest_debts_{};
};

}  // namespace vp
