#include "platform/instruments/gdb/descriptions.h"

#include <fmt/core.h>

#include "models/isa/disassemble.h"

namespace vp::gdb {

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
  for (const NamedCsr& csr : processor.csrs()) csrs += declare(csr.name, kFirstCsrRegister + csr.number, "int", false);
  features += feature("csr", csrs);
  if (processor.has_privilege_register())
    features += feature("virtual", declare("priv", kPrivilegeRegister, "int", false));
  return fmt::format("<target><architecture>riscv:rv{}</architecture><osabi>none</osabi>{}</target>", bits, features);
}

std::string threads_xml(std::span<const std::unique_ptr<Processor>> processors) {
  std::string threads;
  for (std::size_t index = 0; index < processors.size(); ++index) {
    threads += fmt::format(R"(<thread id="{:x}" name="{}">{}</thread>)", index + 1, processors[index]->name(),
                           processors[index]->activity());
  }
  return "<threads>" + threads + "</threads>";
}

}  // namespace vp::gdb
