#include "platform/soc/traffic_tally.h"

#include "models/memory/axi_ids.h"

namespace vp {

void TrafficTally::on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) {
  if (payload.get_address() - VP_DRAM_BASE >= VP_DRAM_SIZE) return;
  if (phase == tlm::BEGIN_REQ) {
    ++counts_.requests[channel_of(payload)];
    if (payload.is_read()) read_sent_.at(axi(payload).id) = sent;
  } else if (payload.is_read()) {
    const Cycle latency = sent + beats_of(payload) - 1 - read_sent_.at(axi(payload).id);
    ++counts_.answered_reads;
    counts_.read_latency_sum += latency;
    counts_.worst_read_latency = std::max(counts_.worst_read_latency, latency);
    counts_.worst_in_window = std::max(counts_.worst_in_window, latency);
    latencies_.add(latency);
  }
}

void MemoryTally::on_phase(const Payload& payload, tlm::tlm_phase_enum /*phase*/, Cycle /*sent*/) {
  ++requests_[source_of(axi(payload).id)][channel_of(payload)];
}

}  // namespace vp
