#include "models/memory/crossbar.h"
#include "firmware/sdk/include/vp/regs.h"

#include <algorithm>
#include <bit>

namespace vp {

Crossbar::Crossbar(const sc_core::sc_module_name& name, Clock& clock, const CrossbarConfig& config,
                   std::function<void(const UnmappedAccess&)> on_unmapped)
    : Block(name, clock), config_(config), on_unmapped_(std::move(on_unmapped)) {
  check(config.request_cycles >= 2 && config.response_cycles >= 2, "the links on both sides take a cycle each");
}

TargetSocket& Crossbar::add_manager(const std::string& name, unsigned source, unsigned sources) {
  simcontext()->hierarchy_push(this);  // A socket belongs to the module that is being built.
  Manager& manager = *managers_.emplace_back(std::make_unique<Manager>(name, *this));
  simcontext()->hierarchy_pop();
  manager.bit = 1U << (managers_.size() - 1);
  for (const Channel channel : kChannels) {
    Offer& offer = manager.port.offer(channel);
    offer.announce_in(traffic_[channel].offered, manager.bit);
    if (managers_.size() == 1) offer.take_early_with([this, channel] { return admit_early(channel); });
  }
  for (unsigned index = source; index < source + sources; ++index) add_source(manager, index);
  if (managers_.size() == 1) added_sources_ = ~0U << (VP_CORE_PLACES(sources) + 1);
  return manager.port.socket;
}

void Crossbar::add_source(unsigned source) {
  add_source(*managers_.front(), source);
  added_sources_ &= ~(1U << source);
}

void Crossbar::add_source(Manager& manager, unsigned source) {
  check(std::exchange(by_source_.at(source), &manager) == nullptr, "two managers have one source");
  manager.sources.at(manager.source_count++) = source;
}

InitiatorSocket& Crossbar::add_subordinate() {
  check(subordinates_.size() < 32, "too many subordinates");
  simcontext()->hierarchy_push(this);
  subordinates_.push_back(std::make_unique<Subordinate>("out" + std::to_string(subordinates_.size()), *this));
  simcontext()->hierarchy_pop();
  for (const Channel channel : kChannels) {
    Offer& offer = subordinates_.back()->port.offer(channel);
    offer.announce_in(responding_, 1U << (subordinates_.size() - 1));
    if (subordinates_.size() == 1) offer.take_early_with([this, channel] { return collect_early(channel); });
  }
  return subordinates_.back()->port.socket;
}

void Crossbar::map(Address base, Address bytes) {
  for (const Range& range : ranges_) {
    check(base + bytes <= range.base || range.base + range.bytes <= base, "two ranges of the memory map overlap");
  }
  ranges_.push_back({base, bytes, static_cast<unsigned>(subordinates_.size() - 1)});
}

void Crossbar::map_fetches(Address base, Address bytes) {
  fetch_range_ = {base, bytes, static_cast<unsigned>(subordinates_.size() - 1)};
}

const Crossbar::Range* Crossbar::find_range(Address address) const {
  for (const Range& range : ranges_) {
    if (address - range.base < range.bytes) return &range;
  }
  return nullptr;
}

unsigned Crossbar::transport_debug(Payload& payload) {
  const Range* range = find_range(payload.get_address());
  if (range == nullptr) return 0;
  const Address left = range->base + range->bytes - payload.get_address();
  payload.set_data_length(std::min<Address>(payload.get_data_length(), left));
  return subordinates_[range->subordinate]->port.debug(payload);
}

[[gnu::flatten]] Cycle Crossbar::tick(Cycle now) {
  if (responding_ != 0) collect_responses(now);
  if (atomic_write_ != nullptr && subordinates_[atomic_subordinate_]->port.can_send(kWrite)) {
    send(atomic_subordinate_, *std::exchange(atomic_write_, nullptr));
  }

  Cycle due = kNever;
#pragma GCC unroll 2
  for (const Channel channel : kChannels) {
    Traffic& traffic = traffic_[channel];
    if (traffic.offered != 0) admit_requests(channel, now);
    if (traffic.request_due <= now) issue_requests(channel, now);
    if (traffic.response_due <= now) return_responses(channel, now);
    due = std::min({due, traffic.request_due, traffic.response_due});
  }
  return due;
}

[[gnu::flatten]] bool Crossbar::admit_early(Channel channel) {
  const Cycle next = clock().now() + 1;
  if (!admit_request(*managers_.front(), channel, next)) return false;
  wake(std::max(traffic_[channel].request_due, next));
  return true;
}

// The responses of one cycle are queued in the order of their subordinates, so the first one's can go ahead.
[[gnu::flatten]] bool Crossbar::collect_early(Channel channel) {
  if (atomics_.busy()) return false;
  const Cycle next = clock().now() + 1;
  Subordinate& subordinate = *subordinates_.front();
  collect_response(subordinate, channel, next);
  if (subordinate.is_silent()) responding_ &= ~1U;
  wake(std::max(traffic_[channel].response_due, next));
  return true;
}

void Crossbar::admit_requests(Channel channel, Cycle now) {
  for (std::uint32_t left = traffic_[channel].offered; left != 0; left &= left - 1) {
    Manager& manager = *managers_[std::countr_zero(left)];
    if (manager.port.request(channel) != nullptr) admit_request(manager, channel, now);
  }
}

bool Crossbar::admit_request(Manager& manager, Channel channel, Cycle at) {
  SubordinatePort& port = manager.port;
  Lane& lane = manager.lanes[channel];
  AxiFields& fields = axi(*port.offer(channel).payload());
  const unsigned slot = std::countr_one(lane.used_slots);
  if (slot == kSlots) return false;
  // Responses to one ID must keep their order, whichever subordinates give them.
  for (std::uint32_t used = lane.used_slots; used != 0; used &= used - 1) {
    if (lane.ids[std::countr_zero(used)] == fields.id) return false;
  }

  Payload& payload = port.accept(channel, at - clock().now());
  lane.used_slots |= 1U << slot;
  lane.ids[slot] = fields.id;
  fields.id = manager.sources[manager.source_count > 1 ? fields.id >> kCoreIdBits : 0] << kSlotBits | slot;

  const bool diverted = payload.get_address() - fetch_range_.base < fetch_range_.bytes && channel == kRead &&
                        fields.coherence == Coherence::kNone;
  const Range* range = diverted ? &fetch_range_ : find_range(payload.get_address());
  const bool mapped =
      range != nullptr && payload.get_address() + payload.get_data_length() <= range->base + range->bytes;
  lane.requests.push({&payload, mapped ? range->subordinate : kUnmapped}, at + config_.request_cycles - 2);
  Traffic& traffic = traffic_[channel];
  traffic.offered &= ~manager.bit;
  traffic.requesting |= manager.bit;
  traffic.request_due = std::min(traffic.request_due, lane.requests.due());
  return true;
}

void Crossbar::issue_requests(Channel channel, Cycle now) {
  const auto queue = [&](unsigned manager) -> auto& { return managers_[manager]->lanes[channel].requests; };
  Traffic& traffic = traffic_[channel];
  std::uint32_t ready = 0;
  for (std::uint32_t left = traffic.requesting; left != 0; left &= left - 1) {
    const unsigned manager = std::countr_zero(left);
    if (!queue(manager).ready(now)) continue;
    const Request& request = queue(manager).front();
    if (is_from_added_manager(*request.payload) && yields(request, queue(manager).due())) continue;
    if (may_issue(request)) ready |= 1U << manager;
  }
  while (ready != 0) {
    unsigned winner = std::countr_zero(ready);
    const unsigned subordinate = queue(winner).front().subordinate;
    std::uint32_t rivals = 1U << winner;
    for (std::uint32_t others = ready & ~rivals; others != 0 && subordinate != kUnmapped; others &= others - 1) {
      if (queue(std::countr_zero(others)).front().subordinate == subordinate) rivals |= others & -others;
    }
    ready &= ~rivals;
    if (!std::has_single_bit(rivals)) winner = subordinates_[subordinate]->arbiters[channel].grant(rivals);
    // An earlier manager may just have started an atomic.
    if (channel == kRead || !is_locked_out(queue(winner).front())) issue(queue(winner).pop(), now);
    if (queue(winner).empty()) traffic.requesting &= ~(1U << winner);
  }
  traffic.request_due = kNever;
  for (std::uint32_t left = traffic.requesting; left != 0; left &= left - 1)
    traffic.request_due = std::min(traffic.request_due, queue(std::countr_zero(left)).due());
}

// By age, so that neither side starves. Nothing yields to a request that waits for more than its own subordinate: what
// that one waits for may be a device, which in turn waits for `request`.
bool Crossbar::yields(const Request& request, Cycle due) const {
  if (request.subordinate == kUnmapped || atomics_.busy()) return false;
  const auto older_fields = [&](const Lane& lane) -> AxiFields {
    const bool older = lane.requests.due() < due && lane.requests.front().subordinate == request.subordinate;
    return older ? axi(*lane.requests.front().payload) : AxiFields{};
  };
  return std::ranges::any_of(managers_, [&](const auto& manager) {
    return (request.payload->is_write() && older_fields(manager->lanes[kRead]).exclusive) ||
           (!reservation_waits_ && older_fields(manager->lanes[kWrite]).atomic != Atomic::kNone);
  });
}

bool Crossbar::is_locked_out(const Request& request) const {
  return atomics_.busy() && (!is_from_added_manager(*request.payload) || request.subordinate == atomic_subordinate_ ||
                             axi(*request.payload).atomic != Atomic::kNone);
}

bool Crossbar::may_issue(const Request& request) {
  if (request.subordinate == kUnmapped) return true;
  Subordinate& subordinate = *subordinates_[request.subordinate];
  const AxiFields& fields = axi(*request.payload);
  const bool writes_done = subordinate.outstanding[kWrite] == 0 && !is_locked_out(request);
  if (request.payload->is_read()) {
    if (fields.exclusive) reservation_waits_ = true;
    return (!fields.exclusive || writes_done) && subordinate.port.can_send(kRead);
  }
  if (is_locked_out(request) || (reservation_waits_ && !is_from_added_manager(*request.payload))) return false;
  if (fields.atomic != Atomic::kNone) return writes_done && subordinate.port.can_send(kRead);
  return subordinate.port.can_send(kWrite);
}

void Crossbar::issue(const Request& request, Cycle now) {
  Payload& payload = *request.payload;
  const AxiFields& fields = axi(payload);
  if (request.subordinate == kUnmapped) {
    std::ranges::fill(data_of(payload), 0);
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    on_unmapped_({.source = source_of(fields.id), .address = payload.get_address(), .write = payload.is_write()});
    queue_response(payload, now);
  } else if (payload.is_read()) {
    if (fields.exclusive) {
      atomics_.reserve(payload);
      reservation_waits_ = false;
    }
    send(request.subordinate, payload);
  } else if (!atomics_.admit(payload)) {
    queue_response(payload, now);
  } else if (fields.atomic == Atomic::kNone) {
    send(request.subordinate, payload);
  } else {
    atomic_subordinate_ = request.subordinate;
    send(request.subordinate, atomics_.begin(payload));
  }
}

void Crossbar::send(unsigned subordinate, Payload& payload) {
  ++subordinates_[subordinate]->outstanding[channel_of(payload)];
  subordinates_[subordinate]->port.send(payload);
}

void Crossbar::collect_responses(Cycle now) {
  for (std::uint32_t left = responding_; left != 0; left &= left - 1) {
    Subordinate& subordinate = *subordinates_[std::countr_zero(left)];
    for (const Channel channel : kChannels) {
      if (subordinate.port.response(channel) != nullptr) collect_response(subordinate, channel, now);
    }
    if (subordinate.is_silent()) responding_ &= ~(left & -left);
  }
}

void Crossbar::collect_response(Subordinate& subordinate, Channel channel, Cycle at) {
  Payload& payload = *subordinate.port.offer(channel).payload();
  if (!atomics_.made(payload)) {
    queue_response(payload, at);
  } else if (channel == kRead && payload.is_response_ok()) {
    atomic_write_ = &atomics_.modify(payload);
  } else {
    queue_response(atomics_.end(), at);
  }
  subordinate.port.finish(channel, at - clock().now() + response_beats_of(payload) - 1);
  --subordinate.outstanding[channel];
}

void Crossbar::queue_response(Payload& payload, Cycle now) {
  Manager& manager = *by_source_[source_of(axi(payload).id)];
  auto& responses = manager.lanes[channel_of(payload)].responses;
  responses.push(&payload, now + config_.response_cycles - 2);
  Traffic& traffic = traffic_[channel_of(payload)];
  traffic.answered |= manager.bit;
  traffic.response_due = std::min(traffic.response_due, responses.due());
}

void Crossbar::return_responses(Channel channel, Cycle now) {
  Traffic& traffic = traffic_[channel];
  traffic.response_due = kNever;
  for (std::uint32_t left = traffic.answered; left != 0; left &= left - 1) {
    Manager& manager = *managers_[std::countr_zero(left)];
    const auto& responses = manager.lanes[channel].responses;
    if (responses.ready(now)) return_response(manager, channel);
    if (responses.empty()) traffic.answered &= ~manager.bit;
    traffic.response_due = std::min(traffic.response_due, responses.due());
  }
}

void Crossbar::return_response(Manager& manager, Channel channel) {
  SubordinatePort& port = manager.port;
  if (!port.can_respond(channel)) return;
  Lane& lane = manager.lanes[channel];
  Payload& payload = *lane.responses.pop();
  const unsigned slot = axi(payload).id % kSlots;
  axi(payload).id = lane.ids[slot];
  lane.used_slots &= ~(1U << slot);
  port.respond(payload);
  if (port.request(channel) != nullptr) wake(clock().now() + 1);  // It may have waited for the slot.
}

}  // namespace vp
