#include "platform/instruments/wave/apmu_probes.h"

#include <fmt/core.h>

namespace vp {

CounterProbe::CounterProbe(Soc& soc) : Probe("apmu.counters"), soc_(soc) {
  for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) names_[index] = fmt::format("counter{}", index);
}

void CounterProbe::before_cycle() {
  for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) {
    words_[index] = soc_.peek32(VP_APMU_COUNTER0 + VP_COUNTER_STRIDE * index + VP_COUNTER_VALUE);
  }
}

void CounterProbe::sample(Cycle /*now*/) {
  std::uint32_t pending = 0;
  std::uint32_t overflow = 0;
  for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) {
    put(names_[index], 31, words_[index] & VP_COUNTER_VALUE_MASK);
    if ((words_[index] & VP_COUNTER_PENDING) != 0) pending |= 1U << index;
    if ((words_[index] & VP_COUNTER_OVERFLOW) != 0) overflow |= 1U << index;
  }
  put("pending", VP_NUM_COUNTERS, pending);
  put("overflow", VP_NUM_COUNTERS, overflow);
}

PeProbe::PeProbe(Apmu& apmu) : Probe("apmu.pe"), apmu_(apmu) { apmu.add_observer(*this); }

void PeProbe::before_cycle() {
  apmu_.pe_status();  // A PE that has fallen behind catches up.
  commit_.reset();
}

void PeProbe::sample(Cycle /*now*/) {
  const PeStatus status = apmu_.pe_status();
  put("pc", 32, status.pc);
  put("instructions", 64, status.instructions);
  put_bit("held", status.held);
  put("wait", 2, static_cast<unsigned>(status.wait));
  put("wait_mask", VP_NUM_COUNTERS, status.wait_mask);
  const PeCommit commit = commit_.value_or(PeCommit{});
  begin_transfer("commit_", commit_.has_value());
  put_field("pc", 32, commit.pc);
  put_field("instruction", 32, commit.instruction);
  put_field("rd", 5, commit.rd);
  put_field("rd_value", 32, commit.rd_value);
  put_field("address", 32, commit.memory_address);
  put_field("store_data", 32, commit.store_data);
  put_field("trap", 1, commit.trap ? 1 : 0);
}

}  // namespace vp
