#include "platform/instruments/host/call.h"

#include <cerrno>

namespace vp::host {

std::string Caller::path(Address address, std::uint64_t size) const {
  constexpr std::uint64_t kLongestPath = 4096;
  if (size > kLongestPath) throw CallError{EINVAL};
  const std::string text = memory.read(address, size);
  return text.substr(0, text.find('\0'));
}

std::uint64_t Caller::read(std::uint64_t descriptor, Address buffer, std::uint64_t count, Offset offset) const {
  // First, so that a bad buffer leaves the position as it is.
  memory.check(buffer, files.readable(descriptor, count, offset).size());
  const std::string_view bytes = files.read(descriptor, count, offset);
  memory.write(buffer, bytes);
  return bytes.size();
}

std::uint64_t Caller::write(std::uint64_t descriptor, Address buffer, std::uint64_t count, Offset offset) const {
  memory.check(buffer, count);
  files.write(descriptor, count, offset, [&] { return memory.read(buffer, count); });
  return count;
}

}  // namespace vp::host
