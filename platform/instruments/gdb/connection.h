#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/file_descriptor.h"

// The framing and the hex of GDB's remote serial protocol.

namespace vp::gdb {

std::string to_hex(std::span<const std::uint8_t> bytes);
std::string to_hex(std::string_view text);
/// Both give none unless all of `hex` is used.
std::optional<std::vector<std::uint8_t>> bytes_from_hex(std::string_view hex);
std::optional<std::uint64_t> number_from_hex(std::string_view hex);

/// One client. What is no packet is skipped, and a damaged packet is asked for again.
class Connection {
 public:
  static constexpr std::size_t kMostPacketBytes = 0x4000;
  /// Ctrl-C, which comes without a frame.
  static constexpr std::string_view kBreak = "\x03";

  explicit Connection(FileDescriptor socket);

  /// False once the client has gone.
  bool is_open() const { return socket_.is_open(); }
  int descriptor() const { return socket_.get(); }
  /// The packets that have arrived, without their escapes. It does not block.
  std::vector<std::string> receive();
  void send(std::string_view packet);
  void stop_acknowledging() { acknowledges_ = false; }

 private:
  enum class Part : std::uint8_t { kBetween, kBody, kChecksum };

  void take(char byte, std::vector<std::string>& packets);
  void end_packet(std::vector<std::string>& packets);
  void write(std::string_view bytes);

  FileDescriptor socket_;
  bool acknowledges_ = true;
  Part part_ = Part::kBetween;
  std::string body_;
  std::string checksum_;
  std::string last_sent_;
};

}  // namespace vp::gdb
