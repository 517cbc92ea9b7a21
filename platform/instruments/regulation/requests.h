#pragma once

#include "platform/sim/run_result.h"
#include "platform/soc/soc.h"

namespace vp {

/// A tally of nothing but the four kinds of request that cost tokens, since cycle 0.
inline CoreTally requests_of(const Soc& soc, unsigned core) {
  const TrafficTally::Counts& traffic = soc.core(core).tally.counts();
  return {.llc_reads = traffic.requests[kRead],
          .llc_writes = traffic.requests[kWrite],
          .mem_reads = soc.memory_tally.requests(core, kRead),
          .mem_writes = soc.memory_tally.requests(core, kWrite)};
}

}  // namespace vp
