#include "platform/instruments/linux/device_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/input_error.h"
#include "common/process.h"
#include "common/scratch_folder.h"
#include "common/whole_file.h"
#include "firmware/linux/layout.h"
#include "platform/instruments/linux/linux_config.h"
#include "platform/sim/registry.h"

namespace vp::linux {
namespace {

constexpr unsigned kHertzPerMegahertz = 1'000'000;

std::string cpu_nodes(const SocConfig& soc) {
  // The CLINT counts every other cycle.
  std::string text = fmt::format(R"(  cpus {{
    #address-cells = <1>;
    #size-cells = <0>;
    timebase-frequency = <{}>;
)",
                                 soc.clock.megahertz * (kHertzPerMegahertz / 2));
  for (unsigned core = 0; core < soc.cores; ++core) {
    text += fmt::format(R"(    cpu@{0} {{
      device_type = "cpu";
      compatible = "openhwgroup,cva6", "riscv";
      reg = <{0}>;
      riscv,isa = "rv64imafdc";
      mmu-type = "riscv,sv39";
      hart{0}: interrupt-controller {{
        compatible = "riscv,cpu-intc";
        interrupt-controller;
        #address-cells = <0>;
        #interrupt-cells = <1>;
      }};
    }};
)",
                        core);
  }
  return text + "  };\n";
}

/// Two interrupts of each hart, by their bits in mip.
std::string lines_to_harts(unsigned cores, unsigned first, unsigned second) {
  std::vector<std::string> lines;
  for (unsigned core = 0; core < cores; ++core)
    lines.push_back(fmt::format("<&hart{0} {1}>, <&hart{0} {2}>", core, first, second));
  return fmt::format("interrupts-extended = {}", fmt::join(lines, ", "));
}

/// For the devices that Linux and OpenSBI have drivers of their own for.
std::map<std::string, std::vector<std::string>> standard_properties(const SocConfig& soc) {
  return {
      {"clint", {R"(compatible = "riscv,clint0")", lines_to_harts(soc.cores, 3, 7)}},
      {"plic",
       {R"(compatible = "sifive,plic-1.0.0", "riscv,plic0")", "interrupt-controller", "#address-cells = <0>",
        "#interrupt-cells = <1>", fmt::format("riscv,ndev = <{}>", VP_PLIC_NUM_SOURCES - 1),
        lines_to_harts(soc.cores, 11, 9)}},
      {"uart",
       {R"(compatible = "ns16550")", "reg-shift = <2>", "reg-io-width = <4>", "current-speed = <115200>",
        fmt::format("clock-frequency = <{}>", soc.clock.megahertz * kHertzPerMegahertz)}},
  };
}

/// As a node's name may be.
std::string node_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return name;
}

std::string device_node(const AddressRange& range, const Topology& topology, std::vector<std::string> properties) {
  const std::string name = node_name(range.name);
  const std::string label = properties.empty() ? "" : name + ": ";
  if (properties.empty()) properties.push_back(fmt::format(R"(compatible = "apmu-vp,{}")", name));
  properties.push_back(fmt::format("reg = /bits/ 64 <{:#x} {:#x}>", range.base, range.bytes));
  for (const Interrupt& interrupt : topology.interrupts()) {
    if (interrupt.name != range.name) continue;
    std::vector<unsigned> sources;
    for (unsigned line = 0; line < interrupt.lines; ++line) sources.push_back(interrupt.source + line);
    properties.insert(properties.end(),
                      {"interrupt-parent = <&plic>", fmt::format("interrupts = <{}>", fmt::join(sources, " "))});
  }
  return fmt::format("  {}{}@{:x} {{\n    {};\n  }};\n", label, name, range.base, fmt::join(properties, ";\n    "));
}

/// Any text, as bytes.
std::string string_property(const std::string& text) {
  return fmt::format("[{:02x} 00]", fmt::join(std::vector<std::uint8_t>(text.begin(), text.end()), " "));
}

std::string run_dtc(ToolCommand arguments, const std::string& where) {
  arguments.insert(arguments.begin(), {"dtc", "--quiet"});
  ProcessOutput made = run_process(std::move(arguments), {.hint = "install device-tree-compiler"}, Errors::kApart);
  if (made.succeeded) return std::move(made.out);
  throw InputError(
      "dtc cannot read the device tree",
      {.where = where,
       .notes = {made.err},
       .hint = fmt::format("give a .dts file without #include, or a .dtb; each run writes ours as {}", kTreeFile)});
}

}  // namespace

std::string device_tree_source(const RunConfig& config) {
  std::string text =
      fmt::format(R"(/dts-v1/;

/ {{
  compatible = "apmu-vp";
  model = "apmu-vp";
  #address-cells = <2>;
  #size-cells = <2>;
  chosen {{
    stdout-path = &uart;
    bootargs = "console=ttyS0 earlycon quiet oops=panic random.trust_bootloader=on";
    // Runs repeat, so nothing here is random. Without a seed, a program that asks for random bytes would wait.
    rng-seed = /bits/ 64 <1 2 3 4>;
  }};
{}  memory@{:x} {{
    device_type = "memory";
    reg = /bits/ 64 <{:#x} {:#x}>;
  }};
  // OpenSBI powers off through it, but only if it has no `reg`.
  htif {{
    compatible = "ucb,htif0";
  }};
)",
                  cpu_nodes(config.soc), VP_DRAM_BASE, VP_DRAM_BASE, config.part<LinuxConfig>().memory_bytes);
  const Topology topology = topology_of(config);
  auto standard = standard_properties(config.soc);
  for (const AddressRange& range : topology.ranges()) {
    if (range.base != VP_DRAM_BASE && range.base != VP_ROM_BASE)
      text += device_node(range, topology, standard[range.name]);
  }
  return text + "};\n";
}

std::string device_tree_blob(const RunConfig& config, Address initramfs_bytes) {
  const auto& own = config.part<LinuxConfig>();
  // A node that is given again is merged.
  std::string source = own.tree.empty() ? device_tree_source(config)
                                        : run_dtc({"-O", "dts", std::filesystem::absolute(own.tree)}, own.tree);
  source += fmt::format("/ {{ chosen {{ linux,initrd-start = <0 {:#x}>; linux,initrd-end = <0 {:#x}>; }}; }};\n",
                        VP_LINUX_INITRAMFS, VP_LINUX_INITRAMFS + initramfs_bytes);
  if (!own.bootargs.empty())
    source += fmt::format("/ {{ chosen {{ bootargs = {}; }}; }};\n", string_property(own.bootargs));
  const ScratchFolder scratch;
  write_whole_file(scratch.path() / kTreeFile, source);
  return run_dtc({"-O", "dtb", scratch.path() / kTreeFile}, own.tree);
}

}  // namespace vp::linux
