#include "platform/instruments/gdb/inspection.h"

#include <cstring>

#include "common/text.h"
#include "platform/instruments/gdb/connection.h"

namespace vp::gdb {
namespace {

constexpr std::string_view kNotMapped = "E0e";

std::optional<std::uint64_t> register_at(const Processor& processor, std::optional<std::uint64_t> number) {
  return number && *number <= kPrivilegeRegister ? processor.read_register(*number) : std::nullopt;
}

std::string register_hex(const Processor& processor, std::uint64_t value) {
  return to_hex({reinterpret_cast<const std::uint8_t*>(&value), processor.register_bytes()});
}

// Writing what is there already is no change, so the RTL allows it too.
std::string set_register(Processor& processor, std::optional<std::uint64_t> number, std::string_view hex) {
  const std::optional<std::uint64_t> old = register_at(processor, number);
  const auto bytes = bytes_from_hex(hex);
  if (!number || !old || !bytes || bytes->size() != processor.register_bytes()) return std::string(kMalformed);
  std::uint64_t value = 0;
  std::memcpy(&value, bytes->data(), bytes->size());
  const Processor::Refusal refusal = value == *old ? std::nullopt : processor.write_register(*number, value);
  return refusal ? "E." + *refusal : "OK";
}

std::string set_registers(Processor& processor, std::string_view hex) {
  const std::size_t digits = std::size_t{2} * processor.register_bytes();
  if (hex.size() != digits * (kPcRegister + 1) || !bytes_from_hex(hex)) return std::string(kMalformed);
  std::string reply = "OK";
  for (unsigned number = 0; number <= kPcRegister && reply == "OK"; ++number)
    reply = set_register(processor, number, hex.substr(number * digits, digits));
  return reply;
}

std::string transfer_memory(Processor& processor, char command, std::string_view arguments) {
  const std::size_t colon = command == 'm' ? arguments.size() : arguments.find(':');
  const std::vector<std::string_view> range = split(arguments.substr(0, colon), ',');
  const std::optional<Address> address = number_from_hex(range.front());
  const std::optional<std::uint64_t> size = number_from_hex(range.back());
  if (colon == std::string_view::npos || range.size() != 2 || !address || !size) return std::string(kMalformed);
  if (command == 'm') {
    std::vector<std::uint8_t> bytes(std::min(*size, Connection::kMostPacketBytes / 2));
    bytes.resize(processor.read_memory(*address, bytes));
    return bytes.empty() ? std::string(kNotMapped) : to_hex(bytes);
  }
  const std::string_view data = arguments.substr(colon + 1);
  const auto bytes = command == 'M' ? bytes_from_hex(data) : std::vector<std::uint8_t>(data.begin(), data.end());
  if (!bytes || bytes->size() != *size) return std::string(kMalformed);
  return std::string(processor.write_memory(*address, *bytes) == *size ? "OK" : kNotMapped);
}

}  // namespace

std::string inspect(Processor& processor, std::string_view packet) {
  const char command = packet.front();
  const std::string_view arguments = packet.substr(1);
  if (command == 'g') {
    std::string hex;
    for (unsigned number = 0; number <= kPcRegister; ++number)
      hex += register_hex(processor, processor.read_register(number).value_or(0));
    return hex;
  }
  if (command == 'G') return set_registers(processor, arguments);
  if (command == 'p') {
    const std::optional<std::uint64_t> value = register_at(processor, number_from_hex(arguments));
    return value ? register_hex(processor, *value) : std::string(kMalformed);
  }
  if (command == 'P') {
    const std::vector<std::string_view> sides = split(arguments, '=');
    return sides.size() == 2 ? set_register(processor, number_from_hex(sides[0]), sides[1]) : std::string(kMalformed);
  }
  return transfer_memory(processor, command, arguments);
}

}  // namespace vp::gdb
