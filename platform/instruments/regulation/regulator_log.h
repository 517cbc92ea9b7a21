#pragma once

#include <array>
#include <cstddef>

#include "firmware/sdk/include/vp/regulator_log.h"
#include "platform/instruments/regulation/poll_table.h"
#include "platform/soc/soc.h"

namespace vp {

inline std::array<std::uint32_t, VP_NUM_COSTS> requests_between(const VpCorePoll& earlier, const VpCorePoll& later) {
  std::array<std::uint32_t, VP_NUM_COSTS> requests{};
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost)
    requests[cost] = (later.counts[cost] - earlier.counts[cost]) & VP_COUNTER_VALUE_MASK;
  return requests;
}

/// Drains the ring of vp/regulator_log.h from the DSPM into regulator.csv, at no cost in cycles.
class RegulatorLog {
 public:
  RegulatorLog(Soc& soc, Address ring, const std::filesystem::path& file) : soc_(soc), ring_(ring), table_(file) {}

  /// False if the firmware has overwritten records that were not yet drained. In kStopCycles, the ring lasts for polls
  /// as short as 100 cycles.
  bool drain() {
    // The firmware's counts have 32 bits, so take differences.
    std::uint32_t unread = soc_.peek32(ring_ + offsetof(VpRegulatorLog, written)) - static_cast<std::uint32_t>(polls_);
    if (unread >= VP_REGULATOR_LOG_RECORDS) return false;  // One record is always being written.
    for (; unread != 0; --unread, ++polls_) {
      VpPoll poll{};
      const Address record =
          ring_ + offsetof(VpRegulatorLog, records) + polls_ % VP_REGULATOR_LOG_RECORDS * sizeof poll;
      soc_.transfer(kRead, record, {reinterpret_cast<std::uint8_t*>(&poll), sizeof poll});
      const Cycle now = soc_.apmu.cycles();
      cycle_ = soc_.apmu.ratio().soc_cycle_of(now - static_cast<std::uint32_t>(now - poll.cycle));
      missed_periods_ += poll.missed_periods;
      for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
        const VpCorePoll& row = poll.cores[core];
        table_.add(polls_, cycle_, core, {requests_between(last_.cores[core], row), row.level, row.decision});
      }
      last_ = poll;
    }
    return true;
  }

  /// As of the last poll.
  bool in_debt(unsigned core) const { return last_.cores[core].level < 0; }
  Cycle last_poll() const { return cycle_; }
  std::uint64_t polls() const { return polls_; }
  std::uint64_t missed_periods() const { return missed_periods_; }
  PollTable& table() { return table_; }

 private:
  Soc& soc_;
  Address ring_;
  PollTable table_;
  std::uint64_t polls_ = 0;
  std::uint64_t missed_periods_ = 0;
  Cycle cycle_ = 0;
  VpPoll last_{};
};

}  // namespace vp
