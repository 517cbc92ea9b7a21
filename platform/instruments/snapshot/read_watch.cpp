#include "platform/instruments/snapshot/read_watch.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "firmware/sdk/include/vp/regs.h"
#include "models/core/core_ids.h"
#include "platform/instruments/plugins/load.h"
#include "platform/sim/registry.h"

namespace vp::snapshot {

ReadWatch::ReadWatch(const RunConfig& config)
    : ranges_{{"RBR", VP_UART_BASE + VP_UART_DATA, sizeof(std::uint32_t)},
              {"IIR", VP_UART_BASE + VP_UART_IIR, sizeof(std::uint32_t)}} {
  const std::vector<std::string> plugins = plugins_of(config);
  const Topology topology = topology_of(config);
  for (const AddressRange& range : topology.ranges()) {
    if (std::ranges::count(plugins, range.name) != 0) ranges_.push_back(range);
  }
}

void ReadWatch::on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) {
  if (!payload.is_read() || axi(payload).id != kFirstUncachedId + 1) return;
  if (phase == tlm::BEGIN_REQ) {
    address_ = payload.get_address();
    sent_ = sent;
    acts_ =
        std::ranges::any_of(ranges_, [this](const AddressRange& range) { return address_ - range.base < range.bytes; });
  }
  // A claim that finds no source changes nothing, and the boot ROM's harts sleep behind one.
  if (address_ - (VP_PLIC_BASE + VP_PLIC_THRESHOLD) < VP_PLIC_SIZE - VP_PLIC_THRESHOLD)
    acts_ = phase == tlm::BEGIN_REQ || std::ranges::any_of(data_of(payload), [](auto byte) { return byte != 0; });
}

}  // namespace vp::snapshot
