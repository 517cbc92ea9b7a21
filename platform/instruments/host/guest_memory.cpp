#include "platform/instruments/host/guest_memory.h"

#include <algorithm>
#include <cerrno>
#include <optional>

#include "platform/instruments/host/call_error.h"

namespace vp::host {
namespace {

constexpr Address kPageBytes = 4096;

bool is_memory(Address physical) {
  return is_plain_memory(physical) || physical - VP_LLC_SCRATCHPAD_BASE < VP_LLC_SCRATCHPAD_SIZE;
}

}  // namespace

template <typename Visit>
void GuestMemory::by_pages(Address address, std::uint64_t count, const Visit& visit) const {
  if (count > VP_DRAM_SIZE) throw CallError{EFAULT};
  for (std::uint64_t done = 0; done < count;) {
    const std::uint64_t size = std::min(count - done, kPageBytes - (address + done) % kPageBytes);
    const std::optional<Address> physical = memory_.translate(hart_, satp_, address + done);
    if (!physical || !is_memory(*physical) || !visit(*physical, done, size)) throw CallError{EFAULT};
    done += size;
  }
}

void GuestMemory::check(Address address, std::uint64_t count) const {
  by_pages(address, count, [](Address, std::uint64_t, std::uint64_t) { return true; });
}

std::string GuestMemory::read(Address address, std::uint64_t count) const {
  check(address, count);
  std::string bytes(count, '\0');
  by_pages(address, count, [&](Address physical, std::uint64_t offset, std::uint64_t size) {
    return memory_.read(hart_, physical, {reinterpret_cast<std::uint8_t*>(&bytes[offset]), size});
  });
  return bytes;
}

void GuestMemory::write(Address address, std::string_view bytes) const {
  check(address, bytes.size());
  by_pages(address, bytes.size(), [&](Address physical, std::uint64_t offset, std::uint64_t size) {
    return memory_.write_between_cycles(physical, {reinterpret_cast<const std::uint8_t*>(&bytes[offset]), size});
  });
}

std::string GuestMemory::text(Address address, std::uint64_t most) const {
  constexpr Address kStep = 64;
  std::string text;
  while (text.size() < most) {
    const Address next = address + text.size();
    const std::string piece = read(next, kStep - next % kStep);
    const std::size_t end = piece.find('\0');
    text.append(piece, 0, end);
    if (end != std::string::npos) return text;
  }
  throw CallError{EFAULT};
}

}  // namespace vp::host
