#include "models/bus/word_port.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace vp {
namespace {

constexpr unsigned kWordBytes = 4;

WordAccess word_at(const Payload& payload, unsigned offset) {
  const Address address = payload.get_address() + offset;
  const unsigned lane = address % kWordBytes;
  const unsigned bytes = std::min(kWordBytes - lane, payload.get_data_length() - offset);
  WordAccess access{.address = address - lane,
                    .write = payload.is_write(),
                    .strobe = static_cast<std::uint8_t>(((1U << bytes) - 1) << lane)};
  if (access.write) {
    std::memcpy(&access.data, payload.get_data_ptr() + offset, bytes);
    access.data <<= 8 * lane;
  }
  return access;
}

/// Returns how many of the payload's bytes the word covered.
unsigned finish_word(const Payload& payload, unsigned offset, const WordAccess& access, std::uint32_t read_data) {
  const unsigned bytes = std::popcount(access.strobe);
  if (!access.write) {
    read_data >>= 8 * std::countr_zero(access.strobe);
    std::memcpy(payload.get_data_ptr() + offset, &read_data, bytes);
  }
  return bytes;
}

}  // namespace

std::uint32_t WordAccess::merged(std::uint32_t old) const {
  std::uint32_t mask = 0;
  for (unsigned lane = 0; lane < kWordBytes; ++lane) {
    if ((strobe >> lane & 1) != 0) mask |= 0xFFU << (8 * lane);
  }
  return (old & ~mask) | (data & mask);
}

WordPort::WordPort(const char* name, Block& owner, DebugHandler debug)
    : owner_(owner), debug_(std::move(debug)), port_(name, owner, [this](Payload& p) { return transport_debug(p); }) {}

const WordAccess* WordPort::next_word() {
  if (current_ == nullptr) {
    const bool reads = port_.request(kRead) != nullptr;
    const bool writes = port_.request(kWrite) != nullptr;
    last_served_ = reads && (!writes || last_served_ == kWrite) ? kRead : kWrite;
    current_ = &port_.accept(last_served_);
    bytes_done_ = 0;
  }
  if (bytes_done_ == current_->get_data_length()) {
    respond_if_possible();
    return nullptr;
  }
  owner_.wake(owner_.clock().now() + 1);
  access_ = word_at(*current_, bytes_done_);
  return &access_;
}

void WordPort::complete(std::uint32_t read_data) {
  bytes_done_ += finish_word(*current_, bytes_done_, access_, read_data);
  if (bytes_done_ == current_->get_data_length()) respond_if_possible();
}

void WordPort::respond_if_possible() {
  if (!port_.can_respond(last_served_)) return;
  port_.respond(*std::exchange(current_, nullptr));
  owner_.wake(owner_.clock().now() + 1);
}

unsigned WordPort::transport_debug(Payload& payload) {
  unsigned done = 0;
  while (debug_ && done < payload.get_data_length()) {
    const WordAccess access = word_at(payload, done);
    const std::optional<std::uint32_t> data = debug_(access);
    if (!data) break;
    done += finish_word(payload, done, access, *data);
  }
  return done;
}

}  // namespace vp
