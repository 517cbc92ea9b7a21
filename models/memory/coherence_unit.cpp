#include "models/memory/coherence_unit.h"

#include <bit>
#include "models/memory/axi_ids.h"

namespace vp {
namespace {

constexpr unsigned kStateMachine = kMaxSources;  // Its place among the output's requesters.
constexpr std::uint16_t kCleanId = 15;           // No core uses it.

bool is_shareable(const Payload& payload) {
  return payload.get_address() - VP_DRAM_BASE < VP_DRAM_SIZE && axi(payload).coherence != Coherence::kNone;
}

bool is_fetch(const Payload& payload) {
  return axi(payload).coherence == Coherence::kNone && payload.is_read() &&
         payload.get_address() - VP_DRAM_BASE < VP_DRAM_SIZE;
}

Address l1_line_of(const Payload& payload) { return payload.get_address() & ~Address{kL1LineBytes - 1}; }
unsigned requester_of(const Payload& payload) { return axi(payload).id >> kCoreIdBits; }

}  // namespace

CoherenceUnit::CoherenceUnit(const sc_core::sc_module_name& name, Clock& clock, const CoherenceUnitConfig& config,
                             unsigned cores)
    : Block(name, clock), config_(config), round_(cores), slots_(config.reads) {
  for (unsigned core = 0; core < cores; ++core) add_requester("core" + std::to_string(core));
  for (const Channel channel : kChannels)
    out_.offer(channel).take_early_with([this, channel] { return take_response_early(channel); });
  if (cores > VP_BOARD_CORES) config_.snoop_cycles += config.wide_snoop_cycles;
  check(config.reads > 0 && config.snoop_cycles >= SnoopPort::kLeastCycles,
        "the state machine needs a slot and a round");
  check(config.response_cycles > 0 && config.release_cycles > 0, "each step takes a cycle");
}

TargetSocket& CoherenceUnit::add_requester(const std::string& name) {
  simcontext()->hierarchy_push(this);  // A socket belongs to the module that is being built.
  requesters_.push_back(std::make_unique<Requester>(name, *this));
  simcontext()->hierarchy_pop();
  const unsigned core = requesters_.size() - 1;
  SubordinatePort& port = requesters_.back()->port;
  for (const Channel channel : kChannels) port.offer(channel).announce_in(offered_[channel], 1U << core);
  port.offer(kRead).take_early_with([this, core] { return sort_read_early(core); });
  return port.socket;
}

unsigned CoherenceUnit::transport_debug(Payload& payload) {
  const unsigned done = out_.debug(payload);
  payload.set_data_length(done);
  if (done != 0 && payload.is_read()) round_.overlay(payload);
  return done;
}

[[gnu::flatten]] Cycle CoherenceUnit::tick(Cycle now) {
  if (offered_[kRead] != 0) sort_requests(kRead);
  if (offered_[kWrite] != 0) sort_requests(kWrite);
  const bool wanted = (shareable_[kRead] | shareable_[kWrite]) != 0;

  // A request that leaves the state machine in this cycle makes room in the next.
  const bool was_idle = step_ == Step::kIdle;
  if (out_.response(kRead) != nullptr) take_response(kRead, now);
  if (out_.response(kWrite) != nullptr) take_response(kWrite, now);
  Cycle due = wanted && was_idle && next_slot_->free_at <= now ? grant(now) : kNever;
  if (step_ != Step::kIdle) due = snoop_at_ > now ? snoop_at_ : run_state_machine(now);
#pragma GCC unroll 2
  for (const Channel channel : kChannels) {
    const bool may_issue = direct_[channel] != 0 || step_ == Step::kIssuing || step_ == Step::kCleaning;
    if (may_issue && issue(channel)) due = now + 1;
    if (responses_[channel].ready(now)) return_response(channel, now);
    due = std::min(due, responses_[channel].due());
  }
  if (step_ == Step::kIdle && (shareable_[kRead] | shareable_[kWrite]) != 0) due = std::min(due, next_slot_->free_at);
  return due;
}

[[gnu::flatten]] bool CoherenceUnit::take_response_early(Channel channel) {
  // The state machine may be waiting for this response, or to queue an answer of its own behind it.
  if (step_ != Step::kIdle || config_.writes != 0 || responses_[channel].full()) return false;
  const Cycle next = clock().now() + 1;
  take_response(channel, next);
  wake(std::max(responses_[channel].due(), next));
  if ((shareable_[kRead] | shareable_[kWrite]) != 0) wake(std::max(next_slot_->free_at, next));
  return true;
}

// A read that must wait for a slot only joins the others. The tick that learns when one is free sees to it.
bool CoherenceUnit::sort_read_early(unsigned core) {
  const Payload& read = *requesters_[core]->port.offer(kRead).payload();
  if (next_slot_->free_at != kNever || !is_shareable(read)) return false;
  offered_[kRead] &= ~(1U << core);
  shareable_[kRead] |= 1U << core;
  return true;
}

void CoherenceUnit::sort_requests(Channel channel) {
  for (std::uint32_t left = offered_[channel]; left != 0; left &= left - 1) {
    const unsigned core = std::countr_zero(left);
    Requester& requester = *requesters_[core];
    const Payload* request = requester.port.request(channel);
    if (request == nullptr) continue;
    const bool shareable = is_shareable(*request);
    if (channel == kWrite && shareable) {
      if (requester.parked != nullptr) continue;
      if (axi(*request).atomic == Atomic::kNone && !axi(*request).exclusive) requester.parked = &accept(core, kWrite);
    }
    (shareable ? shareable_ : direct_)[channel] |= 1U << core;
    offered_[channel] &= ~(1U << core);
  }
}

Payload& CoherenceUnit::accept(unsigned core, Channel channel) {
  Payload& payload = requesters_[core]->port.accept(channel);
  check(axi(payload).id >> kCoreIdBits == 0, "a core's AXI ID has 4 bits");
  axi(payload).id |= core << kCoreIdBits;
  return payload;
}

Cycle CoherenceUnit::grant(Cycle now) {
  Slot& slot = *next_slot_;
  const std::uint32_t channels =
      (shareable_[kRead] != 0 ? 1U << kRead : 0) | (shareable_[kWrite] != 0 ? 1U << kWrite : 0);
  const auto channel = static_cast<Channel>(channel_arbiter_.grant(channels));
  const unsigned core = grant_arbiters_[channel].grant(shareable_[channel]);
  shareable_[channel] &= ~(1U << core);
  if (channel == kWrite && requesters_[core]->parked != nullptr) {
    held_ = std::exchange(requesters_[core]->parked, nullptr);
    wake(now + 1);  // The next may be parked.
  } else {
    held_ = &accept(core, channel);
  }
  check(held_->get_address() % kL1LineBytes + held_->get_data_length() <= kL1LineBytes,
        "a shareable request lies in one L1 line");
  slot = {held_, kNever};
  find_next_slot();
  step_ = Step::kDecoding;
  snoop_at_ = now + config_.snoop_cycles - SnoopPort::kLeastCycles;
  // A line that is free stays so. Notice saves a tick, and tells a core how far it can run ahead.
  return snoop_at_ - now <= SnoopPort::kMostNotice && !line_is_busy() ? begin_snoop_round(snoop_at_) : snoop_at_;
}

Cycle CoherenceUnit::begin_snoop_round(Cycle at) {
  round_.begin(requester_of(*held_), l1_line_of(*held_), axi(*held_).coherence, at);
  step_ = Step::kSnooping;
  // With no other cache to answer, the round still takes its stages.
  return snoop_at_ = at + SnoopPort::kLeastCycles;
}

void CoherenceUnit::find_next_slot() { next_slot_ = &*std::ranges::min_element(slots_, {}, &Slot::free_at); }

Cycle CoherenceUnit::run_state_machine(Cycle now) {
  if (step_ == Step::kDecoding) return line_is_busy() ? now + 1 : begin_snoop_round(now);
  if (step_ == Step::kSnooping && round_.complete(now)) end_snoop_round();
  if (step_ == Step::kAnswering) answer(now);
  return step_ == Step::kAnswering ? now + 1 : kNever;
}

// A line is snooped only once its last requester has taken the last beat, as ACE's acknowledgements ensure.
bool CoherenceUnit::line_is_busy() {
  const Address line = l1_line_of(*held_);
  for (const Slot& slot : slots_) {
    if (slot.request != nullptr && slot.request != held_ && l1_line_of(*slot.request) == line) return true;
  }
  for (const Channel channel : kChannels) {
    for (std::size_t age = 0; age < responses_[channel].size(); ++age) {
      const Payload& response = *responses_[channel][age];
      if (l1_line_of(response) == line && is_shareable(response)) return true;
    }
    for (const auto& requester : requesters_) {
      if (requester->returned[channel] == line && !requester->port.can_respond(channel)) return true;
    }
  }
  return false;
}

void CoherenceUnit::end_snoop_round() {
  AxiFields& fields = axi(*held_);
  Counts& counts = requesters_[requester_of(*held_)]->counts;
  if (is_fill(fields.coherence)) {
    step_ = round_.found() ? Step::kAnswering : Step::kIssuing;
    if (!round_.found()) return;
    copy_overlap(*held_, l1_line_of(*held_), round_.data());
    fields.shared = fields.coherence == Coherence::kReadShared;
    ++counts.transfers;
    return;
  }
  counts.upgrades += fields.coherence == Coherence::kCleanUnique ? 1 : 0;
  if (!round_.passes_dirty()) return after_cleaning();
  clean_ = &pool_.make(kWrite, l1_line_of(*held_), kL1LineBytes, requester_of(*held_) << kCoreIdBits | kCleanId);
  std::ranges::copy(round_.data(), clean_->get_data_ptr());
  ++counts.cleans;
  step_ = Step::kCleaning;
}

void CoherenceUnit::after_cleaning() {
  step_ = axi(*held_).coherence == Coherence::kCleanUnique ? Step::kAnswering : Step::kIssuing;
}

// The unit's own answer takes the cycle in which a request would have gone out.
void CoherenceUnit::answer(Cycle now) {
  if (responses_[kRead].full()) return;
  queue_response(*std::exchange(held_, nullptr), now + 1);
  step_ = Step::kIdle;
}

bool CoherenceUnit::issue(Channel channel) {
  Payload* own = step_ == Step::kIssuing ? held_ : step_ == Step::kCleaning ? clean_ : nullptr;
  const std::uint32_t requests =
      direct_[channel] | (own != nullptr && channel_of(*own) == channel ? 1U << kStateMachine : 0);
  if (requests == 0 || !out_.can_send(channel)) return false;
  if (channel == kWrite) {
    if (config_.writes != 0 && open_writes_ == config_.writes) return false;
    ++open_writes_;
  }
  const unsigned winner = output_arbiters_[channel].grant(requests);
  if (winner == kStateMachine) step_ = step_ == Step::kCleaning ? Step::kAwaitingClean : Step::kIdle;
  direct_[channel] &= ~(1U << winner);
  Payload& request = winner == kStateMachine ? *own : accept(winner, channel);
  if (is_fetch(request)) round_.begin_fetch(winner, l1_line_of(request), clock().now());
  out_.send(request);
  return requests != 1U << winner;
}

void CoherenceUnit::take_response(Channel channel, Cycle arrival) {
  Payload* payload = out_.offer(channel).payload();
  if (responses_[channel].full()) return;
  if (channel == kWrite) --open_writes_;
  if (channel == kWrite && payload->get_data_length() == kL1LineBytes) round_.note_write(payload->get_address());
  if (payload == clean_) {
    clean_ = nullptr;
    after_cleaning();
  } else {
    queue_response(*payload, arrival);
  }
  out_.finish(channel, arrival - clock().now() + response_beats_of(*payload) - 1);
}

void CoherenceUnit::queue_response(Payload& payload, Cycle arrival) {
  for (Slot& slot : slots_) {
    if (slot.request != &payload) continue;
    slot = {nullptr, arrival + response_beats_of(payload) - 1 + config_.release_cycles};
    find_next_slot();
  }
  responses_[channel_of(payload)].push(&payload, arrival + config_.response_cycles - 1);
}

void CoherenceUnit::return_response(Channel channel, Cycle now) {
  Payload& payload = *responses_[channel].front();
  const unsigned core = requester_of(payload);
  if (!requesters_[core]->port.can_respond(channel)) return;
  requesters_[core]->returned[channel] = is_shareable(payload) ? l1_line_of(payload) : 0;
  if (is_fetch(payload)) round_.end_fetch(core, payload);
  axi(payload).id &= (1U << kCoreIdBits) - 1;
  requesters_[core]->port.respond(*responses_[channel].pop());
  if (out_.response(channel) != nullptr) wake(now + 1);
}

}  // namespace vp
