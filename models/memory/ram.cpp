#include "models/memory/ram.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <span>
#include <utility>

#include "models/bus/archive.h"

namespace vp {
namespace {

std::uint8_t* map_zeros(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::uint8_t*>(pages);
}

}  // namespace

Memory::Memory(const sc_core::sc_module_name& name, Clock& clock, Address base, std::size_t bytes)
    : Block(name, clock),
      port_("bus", *this, [this](Payload& payload) { return transfer(payload); }),
      base_(base),
      size_(bytes),
      bytes_(map_zeros(bytes)),
      touched_((bytes + kPageBytes - 1) / kPageBytes) {}

Memory::~Memory() { munmap(bytes_, size_); }

Payload& Memory::take_request(Channel channel) {
  Payload& payload = port_.accept(channel);
  if (transfer(payload) != payload.get_data_length()) payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  return payload;
}

unsigned Memory::transfer(Payload& payload) {
  const Address offset = payload.get_address() - base_;
  if (offset >= size_) return 0;
  const unsigned length = std::min<Address>(payload.get_data_length(), size_ - offset);
  for (Address page = offset / kPageBytes; page * kPageBytes < offset + length; ++page) touched_[page] = true;
  if (payload.is_write()) {
    std::memcpy(bytes_ + offset, payload.get_data_ptr(), length);
  } else {
    std::memcpy(payload.get_data_ptr(), bytes_ + offset, length);
  }
  return length;
}

std::vector<Address> Memory::touched_pages() const {
  std::vector<Address> pages;
  for (std::size_t page = 0; page < touched_.size(); ++page) {
    if (touched_[page]) pages.push_back(base_ + page * kPageBytes);
  }
  return pages;
}

void Memory::serialize(Archive& archive) {
  const auto bytes_of = [this](Address page) {
    check(page - base_ < size_, "a saved page lies outside its memory");
    return std::as_writable_bytes(std::span(bytes_ + (page - base_), std::min(kPageBytes, base_ + size_ - page)));
  };
  std::vector<Address> pages = touched_pages();
  std::erase_if(pages, [&](Address page) {
    return std::ranges::all_of(bytes_of(page), [](std::byte byte) { return byte == std::byte{}; });
  });
  archive(pages);
  for (const Address page : pages) {
    archive.bytes(bytes_of(page));
    touched_[(page - base_) / kPageBytes] = true;
  }
}

Ram::Ram(const sc_core::sc_module_name& name, Clock& clock, Address base, std::size_t bytes, DramConfig timing)
    : Memory(name, clock, base, bytes), timing_(std::move(timing)) {
  check(timing_.read_cycles >= 2 && timing_.write_cycles >= 2, "a link takes a cycle in each direction");
}

Cycle Ram::tick(Cycle now) {
  Cycle due = kNever;
  for (const Channel channel : kChannels) {
    auto& responses = responses_[channel];
    if (port_.request(channel) != nullptr && !responses.full() && (channel == kRead || write_beats_end_ <= now)) {
      Payload& payload = take_request(channel);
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
