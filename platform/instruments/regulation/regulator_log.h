#pragma once

#include <array>
#include <cstddef>

#include "firmware/sdk/include/vp/regulator_log.h"
#include "models/bus/archive.h"
#include "platform/guest/image.h"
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
  /// `rows` has a bit for each row of a poll that is to be kept.
  RegulatorLog(Soc& soc, const Image::Symbol& ring, std::uint32_t rows, const std::filesystem::path& file)
      : soc_(soc),
        ring_(ring.address),
        poll_bytes_(ring.size / VP_REGULATOR_LOG_RECORDS),
        rows_(rows & ((1U << rows_in(ring)) - 1)),
        table_(file) {}

  /// In each poll; 0 if the symbol has the size of no such ring.
  static unsigned rows_in(const Image::Symbol& ring) {
    for (unsigned rows = 1; rows <= kMostRows; ++rows) {
      const std::size_t poll_bytes = offsetof(VpPoll, cores) + rows * sizeof(VpCorePoll);
      if (ring.size == offsetof(VpRegulatorLog, records) + VP_REGULATOR_LOG_RECORDS * poll_bytes) return rows;
    }
    return 0;
  }

  /// False if the firmware has overwritten records that were not yet drained. In kStopCycles, the ring lasts for polls
  /// as short as 100 cycles.
  bool drain() {
    // The firmware's counts have 32 bits, so take differences.
    std::uint32_t unread = soc_.peek32(ring_ + offsetof(VpRegulatorLog, written)) - static_cast<std::uint32_t>(polls_);
    if (unread >= VP_REGULATOR_LOG_RECORDS) return false;  // One record is always being written.
    for (; unread != 0; --unread, ++polls_) {
      Poll poll{};
      const Address record =
          ring_ + offsetof(VpRegulatorLog, records) + polls_ % VP_REGULATOR_LOG_RECORDS * poll_bytes_;
      soc_.transfer(kRead, record, {reinterpret_cast<std::uint8_t*>(&poll), poll_bytes_});
      cycle_ = soc_.apmu.cycle_of_reading(poll.cycle);
      missed_periods_ += poll.missed_periods;
      for (unsigned core = 0; core < kMostRows; ++core) {
        if ((rows_ >> core & 1) == 0) continue;
        const VpCorePoll& row = poll.cores[core];
        table_.add(polls_, cycle_, core, {requests_between(last_.cores[core], row), row.level, row.decision});
      }
      last_ = poll;
    }
    return true;
  }

  /// How far it has been drained.
  void serialize(Archive& archive) { archive(polls_, last_); }

  /// As of the last poll.
  bool in_debt(unsigned core) const { return last_.cores[core].level < 0; }
  Cycle last_poll() const { return cycle_; }
  std::uint64_t polls() const { return polls_; }
  std::uint64_t missed_periods() const { return missed_periods_; }
  PollTable& table() { return table_; }

 private:
  static constexpr unsigned kMostRows = VP_MAX_CORES + 1;
  /// A VpPoll of any firmware.
  struct Poll {
    std::uint32_t cycle;
    std::uint32_t missed_periods;
    std::array<VpCorePoll, kMostRows> cores;
  };

  Soc& soc_;
  Address ring_;
  std::size_t poll_bytes_;
  std::uint32_t rows_;
  PollTable table_;
  std::uint64_t polls_ = 0;
  std::uint64_t missed_periods_ = 0;
  Cycle cycle_ = 0;
  Poll last_{};
};

}  // namespace vp
