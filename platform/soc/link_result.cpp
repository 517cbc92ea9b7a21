#include "platform/soc/link_result.h"

#include <fmt/format.h>

namespace vp {

std::vector<std::string> loss_warnings(const LinkResult& link) {
  std::vector<std::string> warnings;
  const auto warn = [&](std::uint64_t PortResult::*lost, const char* where, const char* fix) {
    std::vector<std::string> losses;
    for (const auto& [name, port] : link.ports) {
      if (port.*lost != 0) losses.push_back(fmt::format("{} of {} on {}", port.*lost, port.sent, name));
    }
    if (losses.empty()) return;
    warnings.push_back(fmt::format("event packets were lost in {}, so counts are too low: {}; {}", where,
                                   fmt::join(losses, ", "), fix));
  };
  warn(&PortResult::lost_in_fifo, "the APMU's full FIFOs",
       "raise apmu.clock_percent or apmu.fifo_depth, or select rarer events");
  warn(&PortResult::lost_in_spu, "an SPU", "either a fault.* key is set, or its tables or FIFOs were full");
  return warnings;
}

}  // namespace vp
