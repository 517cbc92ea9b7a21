#include "models/monitor/spu.h"

#include "models/monitor/factory.h"

namespace vp {
namespace {

constexpr Cycle kMaxExtraDelay = 14;

}  // namespace

Spu::Spu(const sc_core::sc_module_name& name, Clock& clock, const SpuConfig& config)
    : Block(name, clock), link("link", clock), config_(config), logic_(make_spu_logic(*this, config, counts_)) {
  check(config.source_shift <= 0xF && config.source_mask <= 0xF, "a source's shift and mask have 4 bits");
  check(config.extra_delay <= kMaxExtraDelay, "an SPU's extra delay is at most 14 cycles");
  link.add_observer(*logic_);
}

Spu::~Spu() = default;

Cycle Spu::tick(Cycle now) {
  if (now == 0) return kNever;
  const auto [packet, busy] = logic_->end_cycle(now - 1);
  if (packet != 0) {
    if (config_.drop_every != 0 && ++packets_ % config_.drop_every == 0) {
      ++counts_.lost;
    } else {
      events.send(EventPacket::unpack(packet), now, 1 + config_.extra_delay);
    }
  }
  return busy ? now + 1 : kNever;
}

}  // namespace vp
