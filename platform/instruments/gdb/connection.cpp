#include "platform/instruments/gdb/connection.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <numeric>

#include "common/scan.h"

namespace vp::gdb {
namespace {

constexpr char kEscape = '}';
constexpr char kEscapeFlip = 0x20;

std::uint8_t checksum_of(std::string_view body) {
  return static_cast<std::uint8_t>(std::accumulate(body.begin(), body.end(), 0U));
}

std::string escaped(std::string_view packet) {
  std::string body;
  for (const char byte : packet) {
    const bool special = std::string_view("$#}*").find(byte) != std::string_view::npos;
    if (special) body += kEscape;
    body += special ? static_cast<char>(byte ^ kEscapeFlip) : byte;
  }
  return body;
}

std::string unescaped(std::string_view body) {
  std::string packet;
  for (std::size_t index = 0; index < body.size(); ++index) {
    const bool escapes = body[index] == kEscape && index + 1 < body.size();
    packet += escapes ? static_cast<char>(body[++index] ^ kEscapeFlip) : body[index];
  }
  return packet;
}

}  // namespace

std::string to_hex(std::span<const std::uint8_t> bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

std::string to_hex(std::string_view text) {
  return to_hex({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

std::optional<std::uint64_t> number_from_hex(std::string_view hex) { return parse_whole_text<std::uint64_t>(hex, 16); }

std::optional<std::vector<std::uint8_t>> bytes_from_hex(std::string_view hex) {
  std::vector<std::uint8_t> bytes;
  for (; hex.size() >= 2; hex.remove_prefix(2)) {
    const std::optional<std::uint64_t> byte = number_from_hex(hex.substr(0, 2));
    if (!byte) return std::nullopt;
    bytes.push_back(*byte);
  }
  return hex.empty() ? std::optional(bytes) : std::nullopt;
}

Connection::Connection(FileDescriptor socket) : socket_(std::move(socket)) {
  const int on = 1;  // Each step is a round trip of small packets.
  setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

std::vector<std::string> Connection::receive() {
  std::array<char, kMostPacketBytes> bytes{};
  const ssize_t size = recv(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) socket_ = FileDescriptor();
  std::vector<std::string> packets;
  for (ssize_t index = 0; index < size; ++index) take(bytes.at(index), packets);
  return packets;
}

void Connection::take(char byte, std::vector<std::string>& packets) {
  if (byte == '$') {
    part_ = Part::kBody;
    body_.clear();
    checksum_.clear();
  } else if (part_ == Part::kChecksum) {
    checksum_ += byte;
    if (checksum_.size() == 2) end_packet(packets);
  } else if (part_ == Part::kBetween) {
    if (byte == kBreak.front()) packets.emplace_back(kBreak);
    if (byte == '-' && acknowledges_) write(last_sent_);
  } else if (byte == '#') {
    part_ = Part::kChecksum;
  } else if (body_.size() <= kMostPacketBytes) {
    body_ += byte;
  }
}

void Connection::end_packet(std::vector<std::string>& packets) {
  part_ = Part::kBetween;
  const bool sound = body_.size() <= kMostPacketBytes && number_from_hex(checksum_) == checksum_of(body_);
  if (acknowledges_) write(sound ? "+" : "-");
  if (sound) packets.push_back(unescaped(body_));
}

void Connection::send(std::string_view packet) {
  const std::string body = escaped(packet);
  last_sent_ = fmt::format("${}#{:02x}", body, checksum_of(body));
  write(last_sent_);
}

void Connection::write(std::string_view bytes) {
  while (!bytes.empty() && is_open()) {
    const ssize_t size = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (size < 0) socket_ = FileDescriptor();
    if (size > 0) bytes.remove_prefix(size);
  }
}

}  // namespace vp::gdb
