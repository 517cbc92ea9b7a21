#include "models/memory/llc.h"

#include <cstring>

#include "models/memory/axi_ids.h"

namespace vp {
namespace {

constexpr unsigned kMaxOutstanding = 10;
constexpr unsigned kReadBufferBeats = 8;
constexpr unsigned kWriteBufferBeats = 32;
constexpr unsigned kMaxBurstBeats = kMaxBurstBytes / kBeatBytes + 1;

Address line_address(Address address) { return address - address % kLlcLineBytes; }

}  // namespace

Llc::Llc(const sc_core::sc_module_name& name, Clock& clock, const LlcConfig& config)
    : LlcBlock(name, clock, config),
      config_(config),
      directory_(config),
      data_(bypass_line() + 1),
      flush_(config.sets),
      registers_(config, flush_) {
  check(config.lookup_cycles > 0, "a lookup takes a cycle");
  for (Descriptor& descriptor : descriptors_) unused_.push(&descriptor);
}

[[gnu::flatten]] Cycle Llc::tick(Cycle now) {
  now_ = now;
  due_ = kNever;
  const WordAccess* access = register_port.poll();
  if (access != nullptr || flush_.busy()) [[unlikely]] {
    return tick_with_registers(access);
  }
  run_pipeline();
  return due_;
}

[[gnu::noinline]] Cycle Llc::tick_with_registers(const WordAccess* access) {
  // These see only what the last cycle left, as they do in the RTL.
  const bool served = access != nullptr && registers_.can_serve(*access);
  const std::uint32_t register_value = served ? registers_.read(access->address) : 0;
  const bool flush_ends = flush_.busy() && !flush_.has_line() && drained();
  run_pipeline();
  if (flush_.busy()) moved();
  if (flush_ends) flush_.finish();
  if (served) {
    if (access->write) registers_.write(*access);
    complete_register(*access, register_value);
  }
  return due_;
}

void Llc::run_pipeline() {
  if (in.request(kRead) != nullptr) admit_request(kRead);
  if (in.request(kWrite) != nullptr) admit_request(kWrite);
  const Path path = lookup_.ticket != nullptr && reached(lookup_.done) ? run_lookup() : Path::kNone;

  if (unstarted_ != 0) arbitrate_ways();
  run_data_unit(kRead);
  run_data_unit(kWrite);
  if (miss_path_ends() || path == Path::kHit) merge(path == Path::kHit);
  if (misses_ != 0) {
    if (!refill_queue_.empty() || refill_address_.ticket != nullptr || !evicted_.empty()) run_refill_unit();
    if (units_[kEvictUnit].ticket != nullptr || !evict_queue_.empty() || evict_address_.ticket != nullptr)
      run_evict_unit();
  }
  if (path == Path::kMiss) enter_miss_path();
  if (splitters_[kRead].payload != nullptr || splitters_[kWrite].payload != nullptr) {
    run_splitters();
  } else if (flush_.has_line()) {
    run_flush_unit();
  }
  if (!arbitrated_.empty() && lookup_.ticket == nullptr) {
    // It sees the descriptor from the next cycle on.
    lookup_ = {arbitrated_.pop(), now_ + config_.lookup_cycles};
    lookup_state_ = Lookup::kPending;
    reached(lookup_.done);
  }
}

void Llc::enter_miss_path() {
  constexpr Cycle kEvictStages = 4;
  Ticket ticket = lookup_.ticket;
  if (evict_address_.ticket != nullptr || !reached(evict_address_.accepts_from)) return;
  lookup_.unload();
  ++misses_;
  ++misses_by_id_[ticket->id % misses_by_id_.size()];
  write_misses_ += ticket->channel == kWrite ? 1 : 0;
  evict_address_.accepts_from = now_ + 2;
  // Without a victim it only passes through the evict unit. If that is empty, nothing can hold it up or catch it up.
  if (!ticket->evict && evict_queue_.empty() && units_[kEvictUnit].ticket == nullptr && evicted_.empty()) {
    evicted_.push(ticket, now_ + kEvictStages);
    reached(evicted_.due());
  } else {
    evict_address_.ticket = ticket;
    moved();
  }
}

void Llc::load(Unit unit, Ticket ticket) {
  units_[unit] = {ticket, kNever};
  unstarted_ |= 1U << unit;
}

std::optional<std::uint32_t> Llc::debug_register(const WordAccess& access) {
  if (!registers_.can_serve(access)) return std::nullopt;
  if (access.write) registers_.write(access);
  return registers_.read(access.address);
}

bool Llc::drained() const {
  return splitters_[kRead].payload == nullptr && splitters_[kWrite].payload == nullptr && arbitrated_.empty() &&
         lookup_.ticket == nullptr && misses_ == 0 && units_[kWriteUnit].ticket == nullptr;
}

bool Llc::reached(Cycle at) {
  if (at > now_) due_ = std::min(due_, at);
  return at <= now_;
}

// A way has one port. The unit that wins it keeps it for its burst, so beats never stall.
void Llc::arbitrate_ways() {
  std::array<std::uint8_t, kUnits> ways{};
  std::uint32_t wanting = 0;
  for (std::uint32_t left = unstarted_; left != 0; left &= left - 1) {
    const unsigned unit = std::countr_zero(left);
    if (const std::optional<unsigned> way = wanted_way(static_cast<Unit>(unit)); way && reached(way_free_at_[*way])) {
      ways[unit] = *way;
      wanting |= 1U << unit;
    }
  }
  while (wanting != 0) {
    const unsigned way = ways[std::countr_zero(wanting)];
    std::uint32_t rivals = wanting & -wanting;
    for (std::uint32_t others = wanting & ~rivals; others != 0; others &= others - 1)
      rivals |= ways[std::countr_zero(others)] == way ? others & -others : 0;
    start(static_cast<Unit>(way_arbiters_[way].grant(rivals)));
    if ((rivals & (rivals - 1)) != 0) reached(way_free_at_[way]);
    wanting &= ~rivals;
  }
}

std::optional<unsigned> Llc::wanted_way(Unit unit) {
  const Descriptor& descriptor = *units_[unit].ticket;
  bool ready = false;
  switch (unit) {
    case kReadUnit:
      ready = descriptor.offset != 0 || buffered_read_beats_ + descriptor.beats <= kReadBufferBeats;
      break;
    case kWriteUnit:
      ready = !responses_[kWrite].full();
      break;
    case kEvictUnit:
      ready = out.can_send(kWrite);
      break;
    default:
      ready = out.response(kRead) != nullptr;
  }
  return ready ? std::optional<unsigned>(descriptor.way) : std::nullopt;
}

void Llc::start(Unit unit) {
  Stage& stage = units_[unit];
  Descriptor& descriptor = *stage.ticket;
  unstarted_ &= ~(1U << unit);
  unsigned beats = descriptor.beats;
  if (unit == kEvictUnit) {
    beats = start_eviction(descriptor);
  } else if (unit == kRefillUnit) {
    beats = start_refill(descriptor);
  } else if (unit == kWriteUnit && (descriptor.flush || descriptor.bypass)) {
    beats = 1;  // The evict unit has dealt with it, and it only ends here.
  }
  stage.done = now_ + beats - 1;
  way_free_at_[descriptor.way] = now_ + beats;
  if (descriptor.flush) {
    if (unit == kWriteUnit) forget(descriptor.line);
  } else if (unit == kReadUnit || unit == kWriteUnit) {
    access_line(static_cast<Channel>(unit));
  }
}

unsigned Llc::start_eviction(const Descriptor& descriptor) {
  Payload& write = descriptor.bypass ? pool.make(kWrite, descriptor.address, descriptor.bytes, descriptor.id)
                                     : pool.make(kWrite, descriptor.victim, kLlcLineBytes, descriptor.id);
  const std::uint8_t* data =
      descriptor.bypass ? descriptor.payload->get_data_ptr() + descriptor.offset : line_bytes(descriptor.line);
  std::memcpy(write.get_data_ptr(), data, write.get_data_length());
  send_to_memory(write);
  return beats_of(write);
}

unsigned Llc::start_refill(Descriptor& descriptor) {
  const Payload& read = *out.response(kRead);
  const unsigned beats = beats_of(read);
  descriptor.error = !read.is_response_ok();
  if (descriptor.error) std::ranges::fill(data_of(read), 0);
  begin_refill(descriptor.line, read.get_address());
  std::ranges::copy(data_of(read), line_bytes(descriptor.line) + read.get_address() % kLlcLineBytes);
  end_refill();
  finish_memory_response(kRead, beats - 1);
  return beats;
}

void Llc::access_line(Channel channel) {
  const Stage& stage = units_[channel];
  const Descriptor& descriptor = *stage.ticket;
  std::uint8_t* cached = line_bytes(descriptor.line) + descriptor.address % kLlcLineBytes;
  std::uint8_t* carried = descriptor.payload->get_data_ptr() + descriptor.offset;
  if (channel == kWrite) {
    std::memcpy(cached, carried, descriptor.bytes);
  } else if (descriptor.error) {
    std::memset(carried, 0, descriptor.bytes);
  } else {
    std::memcpy(carried, cached, descriptor.bytes);
  }
  if (descriptor.error) descriptor.payload->set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  if (channel == kRead) buffered_read_beats_ += descriptor.beats;
  // The first read beat takes a cycle out of the way's memory. B is on the bus a cycle after the last write beat.
  if (descriptor.last) responses_[channel].push(descriptor.payload, channel == kRead ? now_ + 1 : stage.done);
}

void Llc::run_data_unit(Channel channel) {
  if (units_[channel].ticket != nullptr && reached(units_[channel].done)) finish_access(channel);
  if (!responses_[channel].empty() && reached(responses_[channel].due())) respond(channel);
}

void Llc::finish_access(Channel channel) {
  Ticket ticket = units_[channel].unload();
  locks_.unlock(ticket->line);
  if (channel == kWrite) buffered_write_beats_ -= ticket->beats;
  unused_.push(ticket);
}

void Llc::respond(Channel channel) {
  // Even if the manager ends a burst early, its beats take their cycles.
  if ((channel == kRead && !reached(r_free_at_)) || !in.can_respond(channel)) return;
  auto& responses = responses_[channel];
  if (channel == kRead) {
    buffered_read_beats_ -= beats_of(*responses.front());
    r_free_at_ = now_ + beats_of(*responses.front());
  }
  --outstanding_[channel];
  in.respond(*responses.pop());
  if (!responses.empty() || units_[channel].ticket != nullptr) moved();
}

bool Llc::miss_path_ends() { return units_[kRefillUnit].ticket != nullptr && reached(units_[kRefillUnit].done); }

// Tags, dirty bit and replacement state change at once; the descriptor then waits for its line's lock.
Llc::Path Llc::run_lookup() {
  Descriptor& descriptor = *lookup_.ticket;
  if (lookup_state_ == Lookup::kPending) {
    place(descriptor);
    lookup_state_ = Lookup::kPlaced;
  }
  if (lookup_state_ == Lookup::kPlaced) {
    // A write that bypasses takes its beats in the evict unit, so those of earlier writes must be gone.
    const bool waits = descriptor.bypass && descriptor.channel == kWrite &&
                       (write_misses_ != 0 || units_[kWriteUnit].ticket != nullptr);
    if (waits || !locks_.try_lock(descriptor.line)) {
      moved();
      return Path::kNone;
    }
    lookup_state_ = Lookup::kLocked;
  }
  return follows_miss_path(descriptor) ? Path::kMiss : Path::kHit;
}

void Llc::place(Descriptor& descriptor) {
  const std::uint32_t scratchpad = flush_.scratchpad_ways();
  const Address offset = descriptor.address - registers_.scratchpad_start();
  LlcDirectory::Placement placement{.way = kBypassWay, .hit = true};
  if (descriptor.flush) {
    placement = directory_.flush(directory_.set_of(descriptor.address), descriptor.way);
  } else if (offset < VP_LLC_SCRATCHPAD_SIZE) {
    const unsigned way = offset / kLlcLineBytes / config_.sets;
    descriptor.error = way >= config_.ways || (scratchpad >> way & 1) == 0;
    if (!descriptor.error) placement = {.set = directory_.set_of(offset), .way = way, .hit = true};
  } else if (scratchpad != registers_.all_ways() && registers_.in_cached_window(descriptor.address)) {
    // A mask that leaves no way forbids none.
    const std::uint32_t barred =
        (scratchpad | registers_.forbidden_ways(source_of(descriptor.id))) & registers_.all_ways();
    placement = directory_.access(descriptor.address, descriptor.channel == kWrite,
                                  barred == registers_.all_ways() ? scratchpad : barred);
  } else {
    descriptor.bypass = true;
    placement.hit = placement.evict = descriptor.channel == kWrite;
  }
  descriptor.refill = !placement.hit;
  descriptor.evict = placement.evict;
  descriptor.victim = placement.victim;
  descriptor.way = placement.way;
  descriptor.line = placement.way == kBypassWay ? bypass_line() : line_of(placement.set, placement.way);
  __builtin_prefetch(line_bytes(descriptor.line));
}

// A hit must not overtake a miss with its ID, nor a write any other write, whose data comes first on the W channel.
// The two halves of a read stay together by both taking the miss path.
bool Llc::follows_miss_path(const Descriptor& descriptor) const {
  return descriptor.refill || descriptor.evict || misses_by_id_[descriptor.id % misses_by_id_.size()] != 0 ||
         (descriptor.channel == kWrite ? write_misses_ != 0 : descriptor.offset != 0 || !descriptor.last);
}

void Llc::merge(bool hit_waits) {
  constexpr std::uint32_t kHitPath = 1;
  constexpr std::uint32_t kMissPath = 2;
  std::array<std::uint32_t, 2> offers{};
  if (hit_waits && (lookup_.ticket->channel == kWrite || !read_is_open_)) offers[lookup_.ticket->channel] |= kHitPath;
  if (miss_path_ends()) offers[units_[kRefillUnit].ticket->channel] |= kMissPath;

#pragma GCC unroll 2
  for (const Channel channel : kChannels) {
    if (offers[channel] == 0 || units_[channel].ticket != nullptr) continue;
    if (1U << merge_arbiters_[channel].grant(offers[channel]) == kHitPath) {
      load(static_cast<Unit>(channel), lookup_.unload());
    } else {
      Ticket ticket = units_[kRefillUnit].unload();
      --misses_;
      --misses_by_id_[ticket->id % misses_by_id_.size()];
      write_misses_ -= channel == kWrite ? 1 : 0;
      if (channel == kRead) read_is_open_ = !ticket->last;
      load(static_cast<Unit>(channel), ticket);
    }
    moved();
  }
}

void Llc::run_refill_unit() {
  if (!refill_queue_.empty() && units_[kRefillUnit].ticket == nullptr) {
    Ticket ticket = refill_queue_.pop();
    ticket->refill ? load(kRefillUnit, ticket) : pass(kRefillUnit, ticket, now_ + 1);
    // Otherwise memory's response wakes it.
    if (!ticket->refill || out.response(kRead) != nullptr) moved();
  }
  if (Ticket ticket = refill_address_.ticket;
      ticket != nullptr && !refill_queue_.full() && (!ticket->refill || out.can_send(kRead))) {
    if (ticket->refill && ticket->bypass) {
      const unsigned bytes = axi_read_bytes(ticket->address, ticket->beats, axi_size_of(*ticket->payload));
      send_to_memory(pool.make(kRead, ticket->address, bytes, ticket->id));
    } else if (ticket->refill) {
      send_to_memory(pool.make(kRead, line_address(ticket->address), kLlcLineBytes, ticket->id));
    }
    refill_queue_.push(std::exchange(refill_address_.ticket, nullptr));
    moved();
  }
  if (!evicted_.empty() && reached(evicted_.due()) && refill_address_.ticket == nullptr &&
      reached(refill_address_.accepts_from)) {
    refill_address_ = {evicted_.pop(), now_ + 2};
    moved();
  }
}

void Llc::run_evict_unit() {
  Stage& data_stage = units_[kEvictUnit];
  // A dirty victim's refill is not even requested until memory has acknowledged the eviction.
  if (data_stage.ticket != nullptr && !evicted_.full() &&
      (!data_stage.ticket->evict || out.response(kWrite) != nullptr)) {
    if (data_stage.ticket->evict) {
      if (data_stage.ticket->bypass) data_stage.ticket->error = !out.response(kWrite)->is_response_ok();
      finish_memory_response(kWrite);
    }
    evicted_.push(data_stage.unload(), now_ + 1);
    moved();
  }
  if (data_stage.ticket == nullptr && !evict_queue_.empty()) {
    Ticket ticket = evict_queue_.pop();
    ticket->evict ? load(kEvictUnit, ticket) : pass(kEvictUnit, ticket, now_);
    moved();
  }
  if (evict_address_.ticket != nullptr && !evict_queue_.full()) {
    evict_queue_.push(std::exchange(evict_address_.ticket, nullptr));
    moved();
  }
}

void Llc::admit_request(Channel channel) {
  const bool has_room =
      channel == kRead || (w_free_at_ <= now_ && buffered_write_beats_ + kMaxBurstBeats <= kWriteBufferBeats);
  if (!has_room || flush_.busy() || splitters_[channel].payload != nullptr || outstanding_[channel] == kMaxOutstanding)
    return moved();
  Payload& payload = in.accept(channel);
  splitters_[channel] = {&payload, 0};
  ++outstanding_[channel];
  if (channel == kWrite) {
    buffered_write_beats_ += beats_of(payload);
    w_free_at_ = now_ + beats_of(payload);
  }
}

void Llc::run_splitters() {
  if (arbitrated_.full()) return moved();
  std::uint32_t offers = 0;
  for (const Channel channel : kChannels) offers |= splitters_[channel].payload != nullptr ? 1U << channel : 0;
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
             .beats = static_cast<std::uint8_t>((address % kBeatBytes + bytes + kBeatBytes - 1) / kBeatBytes),
             .channel = channel,
             .last = bytes == left};
  arbitrated_.push(ticket);
  directory_.prefetch(address);
  splitter.offset += bytes;
  if (ticket->last) splitter = {};
  if (offers != 1U << channel || !ticket->last) moved();
}

void Llc::run_flush_unit() {
  if (arbitrated_.full()) return;
  Ticket ticket = unused_.pop();
  *ticket = {.address = Address{flush_.set()} * kLlcLineBytes,
             .channel = kWrite,
             .flush = true,
             .way = static_cast<std::uint8_t>(flush_.way())};
  arbitrated_.push(ticket);
  flush_.next_line();
}

}  // namespace vp
