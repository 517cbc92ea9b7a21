#include "models/memory/coherence_unit.h"

#include "models/memory/axi_ids.h"

namespace vp {
namespace {

constexpr unsigned kStateMachine = VP_NUM_CORES;  // Its place among the output's requesters.

bool is_shareable(const Payload& payload) {
  return payload.get_address() - VP_DRAM_BASE < VP_DRAM_SIZE && !axi(payload).bypasses_snoop;
}

}  // namespace

CoherenceUnit::CoherenceUnit(const sc_core::sc_module_name& name, Clock& clock, const CoherenceUnitConfig& config)
    : CoherenceUnit(name, clock, config, [this](Payload& payload) { return out_.debug(payload); }) {}

CoherenceUnit::CoherenceUnit(const sc_core::sc_module_name& name, Clock& clock, const CoherenceUnitConfig& config,
                             const SubordinatePort::DebugHandler& forward_debug)
    : Block(name, clock),
      config_(config),
      cores_{{{"core0", *this, forward_debug},
              {"core1", *this, forward_debug},
              {"core2", *this, forward_debug},
              {"core3", *this, forward_debug}}} {
  check(config.snoop_cycles > 0 && config.response_cycles > 0 && config.release_cycles > 0, "each step takes a cycle");
}

Cycle CoherenceUnit::tick(Cycle now) {
  CoreMasks shareable{};
  CoreMasks direct{};
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    for (const Channel channel : kChannels) {
      if (const Payload* request = cores_[core].request(channel)) {
        (is_shareable(*request) ? shareable : direct)[channel] |= 1U << core;
      }
    }
  }

  const bool wanted = (shareable[kRead] | shareable[kWrite]) != 0;
  if (wanted && free_at_ <= now) grant_state_machine(shareable, now);

  Cycle due = kNever;
  for (const Channel channel : kChannels) {
    if (issue(channel, direct[channel], now)) due = now + 1;
    return_responses(channel, now);
    due = std::min(due, responses_[channel].due());
  }
  return std::min({due, issue_at_, free_at_ > now ? free_at_ : kNever});
}

Payload& CoherenceUnit::accept(unsigned core, Channel channel) {
  Payload& payload = cores_[core].accept(channel);
  check(axi(payload).id >> kCoreIdBits == 0, "a core's AXI ID has 4 bits");
  axi(payload).id |= core << kCoreIdBits;
  return payload;
}

void CoherenceUnit::grant_state_machine(const CoreMasks& waiting, Cycle now) {
  const std::uint32_t channels = (waiting[kRead] != 0 ? 1U << kRead : 0) | (waiting[kWrite] != 0 ? 1U << kWrite : 0);
  const auto channel = static_cast<Channel>(channel_arbiter_.grant(channels));
  held_ = &accept(grant_arbiters_[channel].grant(waiting[channel]), channel);
  issue_at_ = now + config_.snoop_cycles;
  free_at_ = kNever;
}

bool CoherenceUnit::issue(Channel channel, std::uint32_t direct, Cycle now) {
  const bool held_is_ready = issue_at_ <= now && channel_of(*held_) == channel;
  const std::uint32_t requests = direct | (held_is_ready ? 1U << kStateMachine : 0);
  if (requests == 0 || !out_.can_send(channel)) return false;
  const unsigned winner = output_arbiters_[channel].grant(requests);
  if (winner == kStateMachine) issue_at_ = kNever;
  out_.send(winner == kStateMachine ? *held_ : accept(winner, channel));
  return requests != 1U << winner;
}

void CoherenceUnit::return_responses(Channel channel, Cycle now) {
  auto& responses = responses_[channel];
  if (Payload* payload = out_.response(channel); payload != nullptr && !responses.full()) {
    const Cycle later_beats = response_beats_of(*payload) - 1;
    if (payload == held_) {
      held_ = nullptr;
      free_at_ = now + later_beats + config_.release_cycles;
    }
    responses.push(payload, now + config_.response_cycles - 1);
    out_.finish(channel, later_beats);
  }
  if (!responses.ready(now)) return;
  AxiFields& fields = axi(*responses.front());
  SubordinatePort& core = cores_[fields.id >> kCoreIdBits];
  if (!core.can_respond(channel)) return;
  fields.id &= (1U << kCoreIdBits) - 1;
  core.respond(*responses.pop());
  if (out_.response(channel) != nullptr) wake(now + 1);
}

}  // namespace vp
