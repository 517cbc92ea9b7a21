#include "models/memory/ram.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

namespace vp {
namespace {

std::uint8_t* map_zeros(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::uint8_t*>(pages);
}

}  // namespace

Ram::Ram(const sc_core::sc_module_name& name, Clock& clock, Address base, std::size_t bytes, const DramConfig& timing)
    : Block(name, clock),
      base_(base),
      size_(bytes),
      timing_(timing),
      bytes_(map_zeros(bytes)),
      port_("bus", *this, [this](Payload& payload) { return transfer(payload); }) {
  check(timing.read_cycles >= 2 && timing.write_cycles >= 2, "a link takes a cycle in each direction");
}

Ram::~Ram() { munmap(bytes_, size_); }

unsigned Ram::transfer(Payload& payload) {
  const Address offset = payload.get_address() - base_;
  if (offset >= size_) return 0;
  const unsigned length = std::min<Address>(payload.get_data_length(), size_ - offset);
  if (payload.is_write()) {
    std::memcpy(bytes_ + offset, payload.get_data_ptr(), length);
  } else {
    std::memcpy(payload.get_data_ptr(), bytes_ + offset, length);
  }
  return length;
}

Cycle Ram::tick(Cycle now) {
  Cycle due = kNever;
  for (const Channel channel : kChannels) {
    auto& responses = responses_[channel];
    if (port_.request(channel) != nullptr && !responses.full() && (channel == kRead || write_beats_end_ <= now)) {
      Payload& payload = port_.accept(channel);
      if (transfer(payload) != payload.get_data_length()) payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
      if (channel == kWrite) write_beats_end_ = now + beats_of(payload);
      // The cycle on the link, each way, is part of the latency.
      responses.push(&payload,
                     channel == kRead ? now + timing_.read_cycles - 2 : write_beats_end_ + timing_.write_cycles - 1);
    }
    if (responses.ready(now) && port_.can_respond(channel)) port_.respond(*responses.pop());
    due = std::min(due, port_.request(channel) != nullptr ? now + 1 : responses.due());
  }
  return due;
}

}  // namespace vp
