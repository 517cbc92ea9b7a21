#include "models/devices/llc_counters.h"

#include <utility>

#include "firmware/sdk/include/vp/boot_regs.h"
#include "firmware/sdk/include/vp/regs.h"
#include "models/memory/llc_directory.h"

namespace vp {

LlcCounters::LlcCounters(const sc_core::sc_module_name& name, Clock& clock, Connect connect)
    : Peripheral(name, clock, VP_SOC_CONTROL_BASE, VP_LLC_COUNTERS_END), connect_(std::move(connect)) {
  declare({
      {.offset = VP_LLC_COUNTERS_ENABLE,
       .read = [this](unsigned) { return enabled_ ? 1U : 0U; },
       .write = [this](unsigned,
                       const WordAccess& access) { set_enabled((access.merged(enabled_ ? 1 : 0) & 1) != 0); }},
      {.offset = VP_LLC_COUNTERS,
       .count = static_cast<unsigned>(counters_.size()),
       .read =
           [this](unsigned index) {
             const auto [value, rose] = counters_[index];
             return rose == this->clock().now() ? value - 1 : value;
           }},
  });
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
