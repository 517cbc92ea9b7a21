#include "models/devices/llc_counters.h"

#include <utility>

#include "firmware/sdk/include/vp/boot_regs.h"
#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/archive.h"
#include "models/memory/llc_directory.h"

namespace vp {

LlcCounters::LlcCounters(const sc_core::sc_module_name& name, Clock& clock, Address base, Connect connect)
    : Peripheral(name, clock, base, VP_LLC_COUNTERS_END), connect_(std::move(connect)) {
  declare({{.name = "ENABLE",
            .offset = VP_LLC_COUNTERS_ENABLE,
            .mask = 1,
            .on_write = [this](unsigned, std::uint32_t value) { set_enabled(value != 0); }}});
  constexpr std::array kNames = {"READ_MISSES", "READ_HITS", "WRITE_MISSES", "WRITE_HITS"};
  for (unsigned index = 0; index < kNames.size(); ++index) {
    const auto read = [&counter = counters_[index], &clock](unsigned) {
      return counter.rose == clock.now() ? counter.value - 1 : counter.value;
    };
    declare({{.name = kNames[index], .offset = VP_LLC_COUNTERS + 4 * index, .access = kReadOnly, .on_read = read}});
  }
}

void LlcCounters::serialize(Archive& archive) {
  Peripheral::serialize(archive);
  for (Counter& counter : counters_) archive(counter.value);
  if (archive.value(enabled_) && archive.restores()) set_enabled(true);
}

void LlcCounters::set_enabled(bool enabled) {
  was_enabled_ = std::exchange(enabled_, enabled);
  written_ = clock().now();
  if (enabled && connect_) std::exchange(connect_, nullptr)(llc_link_, memory_link_);
}

void LlcCounters::on_llc_link(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) {
  if (phase != tlm::BEGIN_REQ && phase != tlm::BEGIN_RESP) return;
  const Channel channel = channel_of(payload);
  Request& request = open_.at(axi(payload).id)[channel];
  if (phase == tlm::BEGIN_REQ) {
    const bool counts = (sent > written_ ? enabled_ : was_enabled_) && payload.get_address() >= VP_DRAM_BASE;
    request = {payload.get_address(), counts ? Outcome::kHit : Outcome::kNotCounted};
  } else if (const Outcome outcome = std::exchange(request, {}).outcome; outcome != Outcome::kNotCounted) {
    Counter& counter = counters_[2 * channel + static_cast<unsigned>(outcome)];
    counter = {counter.value + 1, sent};
  }
}

void LlcCounters::on_memory_link(const Payload& payload, tlm::tlm_phase_enum phase, Cycle /*sent*/) {
  if (phase != tlm::BEGIN_REQ) return;
  std::array<Request, 2>& requests = open_.at(axi(payload).id);
  // Only what goes around the cache is shorter than a line.
  if (payload.get_data_length() < kLlcLineBytes) {
    requests[channel_of(payload)].outcome = Outcome::kNotCounted;
    return;
  }
  if (payload.is_write()) return;
  for (Request& request : requests) {
    if (request.outcome != Outcome::kHit || request.address - payload.get_address() >= kLlcLineBytes) continue;
    request.outcome = Outcome::kMiss;
    return;
  }
}

}  // namespace vp
