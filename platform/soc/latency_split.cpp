#include "platform/soc/latency_split.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "firmware/sdk/include/vp/regs.h"

namespace vp {

LatencySplit::LatencySplit() : llc_link_(*this), memory_link_(in_llc_) {}

void LatencySplit::CoreLink::on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) {
  if (!payload.is_read() || payload.get_address() - VP_DRAM_BASE >= VP_DRAM_SIZE) return;
  if (phase == tlm::BEGIN_REQ) {
    const unsigned id = axi(payload).id;
    reads.at(id) = {.address = payload.get_address(), .sent = sent};
    offered = &reads[id];
    under_way |= 1U << id;
  } else if (phase == tlm::END_REQ) {
    // The cycle on the link belongs to the path.
    offered->parts.ccu_wait = sent - offered->sent - 1;
  } else {
    const unsigned id = axi(payload).id;
    Read& read = reads.at(id);
    read.parts.path = sent + beats_of(payload) - 1 - read.sent - read.parts.total();
    sums = sums + read.parts;
    under_way &= ~(1U << id);  // The coherence unit may have answered it.
  }
}

void LatencySplit::LlcLink::on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) {
  if (!payload.is_read()) return;
  const unsigned id = axi(payload).id;
  if (phase == tlm::BEGIN_RESP) {
    if (Read* read = std::exchange(split.in_llc_[id], nullptr)) {
      // A read that bypasses the LLC is answered while DRAM still sends.
      read->parts.dram = std::min(read->parts.dram, sent - read->reached_llc);
      read->parts.llc = sent - read->reached_llc - read->parts.dram;
    }
    return;
  }
  // The crossbar has replaced the ID, but kept the core. The read half of an atomic matches nothing.
  CoreLink& core = split.cores_[source_of(id)];
  for (std::uint32_t left = core.under_way; left != 0; left &= left - 1) {
    const unsigned own_id = std::countr_zero(left);
    Read& read = core.reads[own_id];
    if (read.address != payload.get_address() || read.sent == sent) continue;
    read.reached_llc = sent;
    core.under_way &= ~(1U << own_id);
    split.in_llc_[id] = &read;
    return;
  }
}

// A refill and its eviction carry the ID of the request that missed. A write may have the same ID as a read, so the
// refill must also cover the read's address, and only an eviction that ends before that refill counts.
void LatencySplit::MemoryLink::on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) {
  const unsigned id = axi(payload).id;
  Read* read = in_llc.at(id);
  if (read == nullptr || read->reached_llc == sent) return;
  if (payload.is_write()) {
    if (phase == tlm::BEGIN_REQ) {
      read->eviction_sent = sent;
    } else if (read->eviction_sent < sent && sent < read->refill_sent) {
      read->eviction_cycles = sent + 1 - read->eviction_sent;
    }
  } else if (read->address - payload.get_address() < payload.get_data_length()) {
    if (phase == tlm::BEGIN_REQ) {
      read->refill_sent = sent;
    } else if (read->refill_sent < sent) {
      read->parts.dram = read->eviction_cycles + sent + beats_of(payload) - read->refill_sent;
    }
  }
}

}  // namespace vp
