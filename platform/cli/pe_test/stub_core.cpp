#include "platform/cli/pe_test/stub_core.h"

#include <cstring>
#include <utility>

#include "firmware/sdk/include/vp/halt.h"
#include "firmware/sdk/include/vp/regs.h"

namespace vp::pe_test {

StubCore::StubCore(const sc_core::sc_module_name& name, Clock& clock, unsigned index, Cycle ready_from,
                   Cycle reaction_cycles, std::function<void(const Decision&)> on_decision)
    : Block(name, clock),
      index_(index),
      ready_from_(ready_from),
      reaction_cycles_(reaction_cycles),
      on_decision_(std::move(on_decision)) {}

Cycle StubCore::tick(Cycle now) {
  while (const std::optional<InterruptLines> lines = interrupts.take(now)) {
    const bool line = (*lines >> (VP_HALT_CHANNEL0 + index_) & 1) != 0;
    if (line && !line_) rise_ = now;
    line_ = line;
  }
  if (now < ready_from_) return ready_from_;
  for (const Channel channel : kChannels) {
    const Payload* response = bus.response(channel);
    if (response == nullptr) continue;
    finish(*response);
    bus.finish(channel);
  }
  if (step_ == Step::kNone && rise_ != kNever) {
    step_ = Step::kRead;
    raised_at_ = std::exchange(rise_, kNever);
  }
  if (step_ == Step::kNone || sent_) return kNever;
  if (step_ == Step::kRead && now < raised_at_ + reaction_cycles_) return raised_at_ + reaction_cycles_;
  send();
  return kNever;
}

void StubCore::send() {
  const Channel channel = step_ == Step::kRead ? kRead : kWrite;
  if (!bus.can_send(channel)) return;
  const bool enables = step_ == Step::kEnable;
  const Address page = VP_APMU_COUNTER0 + Address{VP_COUNTER_STRIDE} * (VP_HALT_CHANNEL0 + index_);
  const std::uint32_t word = enables ? 1U << VP_INFO_IRQ_ENABLE_SHIFT : VP_HALT_ACKNOWLEDGED;
  Payload& payload = pool_.make(channel, page + (enables ? VP_COUNTER_EVENT_INFO : VP_COUNTER_VALUE), sizeof word);
  std::memcpy(payload.get_data_ptr(), &word, sizeof word);
  bus.send(payload);
  sent_ = true;
}

void StubCore::finish(const Payload& response) {
  if (step_ == Step::kRead) {
    std::uint32_t word = 0;
    std::memcpy(&word, response.get_data_ptr(), sizeof word);
    on_decision_({raised_at_, index_, (word >> VP_RESUME_BIT & 1) != 0 ? Command::kResume : Command::kHalt});
  }
  step_ = step_ == Step::kAcknowledge ? Step::kNone : Step::kAcknowledge;
  sent_ = false;
}

}  // namespace vp::pe_test
