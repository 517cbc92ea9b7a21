#include "platform/instruments/wave/layout.h"

#include <fmt/core.h>

#include <string_view>

#include "common/text.h"
#include "firmware/sdk/include/vp/regs.h"

namespace vp {
namespace {

// A line that begins with @ has GTKWave's display flags for the lines after it.
constexpr std::string_view kHexFlags = "22";
constexpr std::string_view kDecimalFlags = "24";

/// `names` has spaces between them.
std::string rows(std::string_view flags, std::string_view scope, std::string_view names) {
  std::string text = fmt::format("@{}\n", flags);
  for (const std::string_view name : split(names, ' ')) text += fmt::format("soc.{}{}\n", scope, name);
  return text;
}

std::string open_group(std::string_view title, const std::string& members) {
  return fmt::format("@800200\n-{0}\n{1}@1000200\n-{0}\n", title, members);
}

std::string closed_group(std::string_view title, const std::string& members) {
  return fmt::format("@c00200\n-{0}\n{1}@1401200\n-{0}\n", title, members);
}

std::string bus_group(std::string_view title, const std::string& scope) {
  return closed_group(title, rows(kHexFlags, scope,
                                  "ar_valid ar_ready ar_addr[63:0] r_valid r_ready r_data[63:0] aw_valid aw_ready "
                                  "aw_addr[63:0] w_valid w_data[63:0] b_valid b_ready"));
}

}  // namespace

std::string gtkwave_layout(const Topology& topology) {
  std::string text = "[dumpfile] \"wave.fst\"\n[treeopen] soc.\n" + rows(kDecimalFlags, "", "clk cycle[63:0]");
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    text += open_group(fmt::format("Core {}", core), rows(kHexFlags, fmt::format("tile{}.core.", core),
                                                          "last_pc[63:0] commit0_valid trap_valid wfi") +
                                                         bus_group("Bus", fmt::format("ccu.core{}.", core)));
  }
  text += bus_group("LLC bus", "llc.bus.") + bus_group("DRAM bus", "dram.bus.");
  text += open_group("PE", rows(kHexFlags, "apmu.pe.", "pc[31:0] commit_valid wait[1:0] wait_mask[31:0]"));
  text += open_group("Interrupts", rows(kHexFlags, "interrupts.", "apmu[31:0] external[7:0] software[3:0] timer[3:0]"));

  std::string events;
  for (const EventPort& port : topology.ports())
    events += rows(kDecimalFlags, "events.", fmt::format("{0}_id[3:0] {0}_info[16:0]", port.name));
  std::string counters = rows(kHexFlags, "apmu.counters.", "pending[31:0] overflow[31:0]");
  for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) {
    counters += rows(kDecimalFlags, "apmu.counters.", fmt::format("counter{}[30:0]", index));
  }
  return text + closed_group("Event ports", events) + closed_group("Counters", counters);
}

}  // namespace vp
