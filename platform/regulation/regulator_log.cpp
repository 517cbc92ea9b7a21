#include "platform/regulation/regulator_log.h"

#include <fmt/format.h>

#include <cstddef>

#include "firmware/sdk/include/vp/regulator_log.h"

namespace vp {

RegulatorLog::RegulatorLog(Soc& soc, Address ring, const std::filesystem::path& file)
    : soc_(soc), ring_(ring), file_(file) {
  file_.write("iter,cycle,core,llc_rd,llc_wr,mem_rd,mem_wr,decision,token\n");
}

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
    cycle_ += poll.cycle - static_cast<std::uint32_t>(cycle_);
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
      const VpCorePoll& row = poll.cores[core];
      const char decision = row.decision == VP_DECISION_HALT ? 'H' : row.decision == VP_DECISION_RESUME ? 'R' : '-';
      file_.write(
          fmt::format("{},{},{},{},{},{}\n", polls_, cycle_, core, fmt::join(row.requests, ","), decision, row.level));
      levels_[core] = row.level;
      deepest_debts_[core] = std::max(deepest_debts_[core], -std::int64_t{row.level});
    }
  }
  return true;
}

}  // namespace vp
