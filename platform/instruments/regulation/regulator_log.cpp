#include "platform/instruments/regulation/regulator_log.h"

#include <cstddef>

namespace vp {

std::array<std::uint32_t, VP_NUM_COSTS> requests_between(const VpCorePoll& earlier, const VpCorePoll& later) {
  std::array<std::uint32_t, VP_NUM_COSTS> requests{};
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost)
    requests[cost] = (later.counts[cost] - earlier.counts[cost]) & VP_COUNTER_VALUE_MASK;
  return requests;
}

RegulatorLog::RegulatorLog(Soc& soc, Address ring, const std::filesystem::path& file)
    : soc_(soc), ring_(ring), table_(file) {}

template <typename T>
T RegulatorLog::read(Address offset) {
  T value{};
  soc_.transfer(kRead, ring_ + offset, {reinterpret_cast<std::uint8_t*>(&value), sizeof value});
  return value;
}

bool RegulatorLog::drain() {
  // The firmware's counts have 32 bits, so take differences.
  std::uint32_t unread = read<std::uint32_t>(offsetof(VpRegulatorLog, written)) - static_cast<std::uint32_t>(polls_);
  if (unread >= VP_REGULATOR_LOG_RECORDS) return false;  // One record is always being written.
  for (; unread != 0; --unread, ++polls_) {
    const auto poll =
        read<VpPoll>(offsetof(VpRegulatorLog, records) + polls_ % VP_REGULATOR_LOG_RECORDS * sizeof(VpPoll));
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

}  // namespace vp
