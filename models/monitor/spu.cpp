#include "models/monitor/spu.h"

#include "models/monitor/factory.h"

namespace vp {
namespace {

constexpr Cycle kMaxExtraDelay = 14;

}  // namespace

Spu::Spu(const sc_core::sc_module_name& name, Clock& clock, const SpuConfig& config)
    : Block(name, clock),
      link("link", clock),
      config_(config),
      outlet_(std::make_unique<SpuOutlet>(*this, events, config, counts_)),
      logic_(make_spu_logic(*outlet_, config, counts_)) {
  check(config.source_shift <= 0xF && config.source_mask <= 0xF, "a source's shift and mask have 4 bits");
  check(config.extra_delay <= kMaxExtraDelay, "an SPU's extra delay is at most 14 cycles");
  link.add_observer(*logic_);
}

Spu::~Spu() = default;

void Spu::end_of_elaboration() { logic_->start(); }

Cycle Spu::tick(Cycle now) {
  if (now != 0) logic_->tick(now);
  return kNever;
}

const SpuCounts& Spu::counts() const {
  logic_->catch_up();
  return counts_;
}

}  // namespace vp
