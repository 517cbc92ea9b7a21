#include "models/memory/llc.h"

#include <cstring>

#include "models/memory/axi_ids.h"

namespace vp {
namespace {

constexpr unsigned kLineBeats = kLlcLineBytes / kBeatBytes;
constexpr unsigned kMaxOutstanding = 10;
constexpr unsigned kReadBufferBeats = 8;

Address line_address(Address address) { return address - address % kLlcLineBytes; }

}  // namespace

Llc::Llc(const sc_core::sc_module_name& name, Clock& clock, const LlcConfig& config)
    : Block(name, clock),
      config_(config),
      directory_(config),
      data_(config),
      registers_(config),
      in_("bus", *this, [this](Payload& payload) { return transport_debug(payload); }),
      register_port_("registers", *this, [this](const WordAccess& access) { return registers_.access(access); }) {
  check(config.lookup_cycles > 0, "a lookup takes a cycle");
  for (Descriptor& descriptor : descriptors_) unused_.push(&descriptor);
}

Cycle Llc::tick(Cycle now) {
  now_ = now;
  due_ = kNever;
  arbitrate_ways();
  run_data_unit(kRead);
  run_data_unit(kWrite);
  merge();
  if (misses_ != 0) {
    run_refill_unit();
    run_evict_unit();
  }

  // The hit/miss unit: on to the miss path, or else a new descriptor.
  if (lookup_.ticket != nullptr) {
    Ticket ticket = lookup_.ticket;
    if (lookup_ends() && follows_miss_path(*ticket) && accepts(evict_address_, ticket)) {
      lookup_.unload();
      ++misses_;
      ++misses_by_id_[ticket->id % misses_by_id_.size()];
      write_misses_ += ticket->channel == kWrite ? 1 : 0;
    }
  }
  run_splitters();
  if (lookup_.ticket == nullptr && !arbitrated_.empty()) {
    // It sees the descriptor from the next cycle on.
    lookup_ = {arbitrated_.pop(), now + config_.lookup_cycles};
    lookup_state_ = Lookup::kPending;
    reached(lookup_.done);
    if (splitters_[kRead].payload != nullptr || splitters_[kWrite].payload != nullptr) moved();
  }

  if (const WordAccess* access = register_port_.poll()) register_port_.complete(registers_.access(*access));
  return due_;
}

bool Llc::reached(Cycle at) {
  if (at > now_) due_ = std::min(due_, at);
  return at <= now_;
}

bool Llc::accepts(AddressStage& stage, Ticket ticket) {
  if (stage.ticket != nullptr || !reached(stage.accepts_from)) return false;
  stage = {ticket, now_ + 2};
  moved();
  return true;
}

// A way has one port. The unit that wins it keeps it for its burst, so beats never stall.
void Llc::arbitrate_ways() {
  std::array<unsigned, kUnits> ways{};
  std::uint32_t wanting = 0;
  for (unsigned unit = 0; unit < kUnits; ++unit) {
    if (!units_[unit].unstarted()) continue;
    if (const std::optional<unsigned> way = wanted_way(static_cast<Unit>(unit)); way && reached(way_free_at_[*way])) {
      ways[unit] = *way;
      wanting |= 1U << unit;
    }
  }
  while (wanting != 0) {
    const unsigned way = ways[std::countr_zero(wanting)];
    std::uint32_t rivals = 0;
    for (unsigned unit = 0; unit < kUnits; ++unit) rivals |= ways[unit] == way ? wanting & 1U << unit : 0;
    start(static_cast<Unit>(way_arbiters_[way].grant(rivals)));
    if (!std::has_single_bit(rivals)) reached(way_free_at_[way]);
    wanting &= ~rivals;
  }
}

std::optional<unsigned> Llc::wanted_way(Unit unit) {
  const Descriptor& descriptor = *units_[unit].ticket;
  bool ready = false;
  switch (unit) {
    case kReadUnit:
      ready = buffered_read_beats_ == 0 || buffered_read_beats_ + beats_of(*descriptor.payload) <= kReadBufferBeats;
      break;
    case kWriteUnit:
      ready = !responses_[kWrite].full();
      break;
    case kEvictUnit:
      ready = memory_.can_send(kWrite);
      break;
    default:
      ready = memory_.response(kRead) != nullptr;
  }
  return ready ? std::optional<unsigned>(descriptor.way) : std::nullopt;
}

void Llc::start(Unit unit) {
  Stage& stage = units_[unit];
  const Descriptor& descriptor = *stage.ticket;
  unsigned beats = kLineBeats;
  if (unit == kEvictUnit) {
    Payload& eviction = pool_.make(kWrite, descriptor.victim, kLlcLineBytes, descriptor.id);
    std::memcpy(eviction.get_data_ptr(), data_.bytes(descriptor.line), kLlcLineBytes);
    memory_.send(eviction);
  } else if (unit == kRefillUnit) {
    data_.fill(descriptor.line, *memory_.response(kRead));
    memory_.finish(kRead, beats - 1);
  } else {
    beats = (descriptor.address % kBeatBytes + descriptor.bytes + kBeatBytes - 1) / kBeatBytes;
  }
  stage.done = now_ + beats - 1;
  way_free_at_[descriptor.way] = now_ + beats;
  if (unit == kReadUnit || unit == kWriteUnit) access_line(static_cast<Channel>(unit));
}

void Llc::access_line(Channel channel) {
  const Stage& stage = units_[channel];
  const Descriptor& descriptor = *stage.ticket;
  std::uint8_t* cached = data_.bytes(descriptor.line) + descriptor.address % kLlcLineBytes;
  std::uint8_t* carried = descriptor.payload->get_data_ptr() + descriptor.offset;
  if (channel == kRead) {
    std::memcpy(carried, cached, descriptor.bytes);
  } else {
    std::memcpy(cached, carried, descriptor.bytes);
  }
  if (!descriptor.last) return;
  // The first read beat takes a cycle out of the way's memory. B is on the bus a cycle after the last write beat.
  responses_[channel].push(descriptor.payload, channel == kRead ? now_ + 1 : stage.done);
  if (channel == kRead) buffered_read_beats_ += beats_of(*descriptor.payload);
}

void Llc::run_data_unit(Channel channel) {
  Stage& stage = units_[channel];
  if (stage.ticket != nullptr && reached(stage.done)) {
    locks_.unlock(stage.ticket->line);
    unused_.push(stage.unload());
  }
  auto& responses = responses_[channel];
  if (reached(responses.due()) && in_.can_respond(channel)) {
    if (channel == kRead) buffered_read_beats_ -= beats_of(*responses.front());
    --outstanding_[channel];
    in_.respond(*responses.pop());
    if (!responses.empty() || stage.ticket != nullptr) moved();
  }
}

bool Llc::miss_path_ends() { return units_[kRefillUnit].ticket != nullptr && reached(units_[kRefillUnit].done); }

// Tags, dirty bit and replacement state change at once; the descriptor then waits for its line's lock.
bool Llc::lookup_ends() {
  if (lookup_.ticket == nullptr || !reached(lookup_.done)) return false;
  Descriptor& descriptor = *lookup_.ticket;
  if (lookup_state_ == Lookup::kPending) {
    const LlcDirectory::Placement placement = directory_.access(descriptor.address, descriptor.channel == kWrite,
                                                                registers_.forbidden_ways(source_of(descriptor.id)));
    descriptor.refill = !placement.hit;
    descriptor.evict = placement.evict;
    descriptor.victim = placement.victim;
    descriptor.way = placement.way;
    descriptor.line = data_.line_of(placement.set, placement.way);
    lookup_state_ = Lookup::kPlaced;
  }
  if (lookup_state_ == Lookup::kPlaced && locks_.try_lock(descriptor.line)) lookup_state_ = Lookup::kLocked;
  return lookup_state_ == Lookup::kLocked;
}

// A hit must not overtake a miss with its ID, nor a write any other write, whose data comes first on the W channel.
bool Llc::follows_miss_path(const Descriptor& descriptor) const {
  return descriptor.refill || misses_by_id_[descriptor.id % misses_by_id_.size()] != 0 ||
         (descriptor.channel == kWrite && write_misses_ != 0);
}

void Llc::merge() {
  constexpr std::uint32_t kHitPath = 1;
  constexpr std::uint32_t kMissPath = 2;
  std::array<std::uint32_t, 2> offers{};
  if (lookup_ends() && !follows_miss_path(*lookup_.ticket)) offers[lookup_.ticket->channel] |= kHitPath;
  if (miss_path_ends()) offers[units_[kRefillUnit].ticket->channel] |= kMissPath;

  for (const Channel channel : kChannels) {
    if (offers[channel] == 0 || units_[channel].ticket != nullptr) continue;
    if (1U << merge_arbiters_[channel].grant(offers[channel]) == kHitPath) {
      units_[channel].load(lookup_.unload());
    } else {
      Ticket ticket = units_[kRefillUnit].unload();
      --misses_;
      --misses_by_id_[ticket->id % misses_by_id_.size()];
      write_misses_ -= channel == kWrite ? 1 : 0;
      units_[channel].load(ticket);
    }
    moved();
  }
}

void Llc::run_refill_unit() {
  Stage& data_stage = units_[kRefillUnit];
  if (data_stage.ticket == nullptr && !refill_queue_.empty()) {
    data_stage.load(refill_queue_.pop());
    if (!data_stage.ticket->refill) data_stage.done = now_ + 1;
    moved();
  }
  if (Ticket ticket = refill_address_.ticket;
      ticket != nullptr && !refill_queue_.full() && (!ticket->refill || memory_.can_send(kRead))) {
    if (ticket->refill) memory_.send(pool_.make(kRead, line_address(ticket->address), kLlcLineBytes, ticket->id));
    refill_queue_.push(std::exchange(refill_address_.ticket, nullptr));
    moved();
  }
  if (!evicted_.empty() && accepts(refill_address_, evicted_.front())) evicted_.pop();
}

void Llc::run_evict_unit() {
  Stage& data_stage = units_[kEvictUnit];
  // A dirty victim's refill is not even requested until memory has acknowledged the eviction.
  if (data_stage.ticket != nullptr && !evicted_.full() &&
      (!data_stage.ticket->evict || memory_.response(kWrite) != nullptr)) {
    if (data_stage.ticket->evict) memory_.finish(kWrite);
    evicted_.push(data_stage.unload());
    moved();
  }
  if (data_stage.ticket == nullptr && !evict_queue_.empty()) {
    data_stage.load(evict_queue_.pop());
    if (!data_stage.ticket->evict) data_stage.done = now_;
    moved();
  }
  if (evict_address_.ticket != nullptr && !evict_queue_.full()) {
    evict_queue_.push(std::exchange(evict_address_.ticket, nullptr));
    moved();
  }
}

void Llc::run_splitters() {
  std::uint32_t offers = 0;
  for (const Channel channel : kChannels) {
    Splitter& splitter = splitters_[channel];
    if (splitter.payload == nullptr && in_.request(channel) != nullptr && outstanding_[channel] < kMaxOutstanding) {
      splitter = {&in_.accept(channel), 0};
      ++outstanding_[channel];
    }
    if (splitter.payload != nullptr) offers |= 1U << channel;
  }
  if (offers == 0 || arbitrated_.full()) return;

  const auto channel = static_cast<Channel>(splitter_arbiter_.grant(offers));
  Splitter& splitter = splitters_[channel];
  const Address address = splitter.payload->get_address() + splitter.offset;
  const unsigned left = splitter.payload->get_data_length() - splitter.offset;
  const unsigned bytes = std::min<unsigned>(left, kLlcLineBytes - address % kLlcLineBytes);
  Ticket ticket = unused_.pop();
  *ticket = {.payload = splitter.payload,
             .address = address,
             .offset = static_cast<std::uint8_t>(splitter.offset),
             .bytes = static_cast<std::uint8_t>(bytes),
             .id = axi(*splitter.payload).id,
             .channel = channel,
             .last = bytes == left};
  arbitrated_.push(ticket);
  splitter.offset += bytes;
  if (ticket->last) splitter = {};
  if (offers != 1U << channel || !ticket->last || in_.request(channel) != nullptr) moved();
}

unsigned Llc::transport_debug(Payload& payload) {
  const Address address = payload.get_address();
  const unsigned length = std::min<unsigned>(payload.get_data_length(), kLlcLineBytes - address % kLlcLineBytes);
  payload.set_data_length(length);
  const unsigned done = memory_.debug(payload);
  if (std::uint8_t* cached = data_.find(directory_.set_of(address), address)) {
    if (payload.is_write()) {
      std::memcpy(cached, payload.get_data_ptr(), done);
    } else {
      std::memcpy(payload.get_data_ptr(), cached, done);
    }
  }
  return done;
}

}  // namespace vp
