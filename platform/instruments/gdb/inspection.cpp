#include "platform/instruments/gdb/processor.h"

#include <fmt/core.h>

#include <cstring>

#include "common/scan.h"
#include "common/text.h"
#include "models/isa/csr_numbers.h"
#include "models/isa/disassemble.h"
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

// With Linux as the ABI, which is its default, GDB would step by breakpoints and look for shared libraries.
std::string registers_xml(const Processor& processor) {
  const unsigned bits = 8 * processor.register_bytes();
  const auto declare = [bits](std::string_view name, unsigned number, std::string_view type, bool saved) {
    return fmt::format(R"(<reg name="{}" bitsize="{}" regnum="{}" type="{}" save-restore="{}"/>)", name, bits, number,
                       type, saved ? "yes" : "no");
  };
  const auto feature = [](std::string_view name, const std::string& registers) {
    return fmt::format(R"(<feature name="org.gnu.gdb.riscv.{}">{}</feature>)", name, registers);
  };
  std::string integers;
  for (unsigned number = 0; number < kPcRegister; ++number)
    integers += declare(isa::register_name(number), number, "int", true);
  std::string features = feature("cpu", integers + declare("pc", kPcRegister, "code_ptr", true));
  std::string csrs;
  for (const NamedCsr& csr : processor.csrs())
    csrs += declare(csr.name, kFirstCsrRegister + csr.number, "int", csr.number == isa::csr::kFcsr);
  features += feature("csr", csrs);
  if (processor.is_hart()) {
    std::string floats;
    for (unsigned number = isa::kF0; number < isa::kRegisters; ++number)
      floats += declare(isa::register_name(number), number - isa::kF0 + kFirstFloatRegister, "ieee_double", true);
    features += feature("fpu", floats) + feature("virtual", declare("priv", kPrivilegeRegister, "int", false));
  }
  return fmt::format("<target><architecture>riscv:rv{}</architecture><osabi>none</osabi>{}</target>", bits, features);
}

/// A thread's ID is its place plus one.
std::string threads_xml(std::span<const std::unique_ptr<Processor>> processors) {
  std::string threads;
  for (std::size_t index = 0; index < processors.size(); ++index) {
    threads += fmt::format(R"(<thread id="{:x}" name="{}">{}</thread>)", index + 1, processors[index]->name(),
                           processors[index]->activity());
  }
  return "<threads>" + threads + "</threads>";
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

std::string read_document(std::span<const std::unique_ptr<Processor>> processors, std::string_view request) {
  const bool registers = consume(request, "features:read:target.xml:");
  if (!registers && !consume(request, "threads:read::")) return request.starts_with("features:") ? "E00" : "";
  const std::vector<std::string_view> range = split(request, ',');
  const std::optional<std::uint64_t> offset = number_from_hex(range.front());
  const std::optional<std::uint64_t> size = number_from_hex(range.back());
  if (range.size() != 2 || !offset || !size) return std::string(kMalformed);
  const std::string document = registers ? registers_xml(*processors.front()) : threads_xml(processors);
  const std::string rest = document.substr(std::min(*offset, document.size()));
  return (rest.size() > *size ? 'm' : 'l') + rest.substr(0, *size);
}

}  // namespace vp::gdb
