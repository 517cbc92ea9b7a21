#pragma once

#include <array>

#include "firmware/sdk/include/vp/regulator_log.h"
#include "platform/instruments/regulation/poll_table.h"
#include "platform/soc/soc.h"

namespace vp {

std::array<std::uint32_t, VP_NUM_COSTS> requests_between(const VpCorePoll& earlier, const VpCorePoll& later);

/// Drains the ring of vp/regulator_log.h from the DSPM into regulator.csv, at no cost in cycles.
class RegulatorLog {
 public:
  RegulatorLog(Soc& soc, Address ring, const std::filesystem::path& file);

  /// False if the firmware has overwritten records that were not yet drained. In kStopCycles, the ring lasts for polls
  /// as short as 100 cycles.
  bool drain();
  /// As of the last poll.
  bool in_debt(unsigned core) const { return last_.cores[core].level < 0; }
  Cycle last_poll() const { return cycle_; }
  std::uint64_t polls() const { return polls_; }
  std::uint64_t missed_periods() const { return missed_periods_; }
  PollTable& table() { return table_; }

 private:
  template <typename T>
  T read(Address offset);

  Soc& soc_;
  Address ring_;
  PollTable table_;
  std::uint64_t polls_ = 0;
  std::uint64_t missed_periods_ = 0;
  Cycle cycle_ = 0;
  VpPoll last_{};
};

}  // namespace vp
