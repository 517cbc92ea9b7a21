#include "platform/instruments/regulation/cost_counters.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "common/input_error.h"
#include "common/text.h"
#include "firmware/pe/profiler.h"
#include "firmware/sdk/include/vp/component.h"
#include "firmware/sdk/include/vp/halt.h"
#include "firmware/sdk/include/vp/queue.h"
#include "firmware/sdk/include/vp/regulator_log.h"
#include "platform/instruments/dma/dma_config.h"
#include "platform/instruments/profile/profile_config.h"
#include "platform/instruments/regulation/parameters.h"
#include "platform/instruments/regulation/tokens.h"

namespace vp {
namespace {

constexpr unsigned kNoCounter = VP_NUM_COUNTERS;

/// Those that the other built-in firmware has at fixed numbers.
std::uint32_t kept_counters(const RunConfig& config) {
  std::uint32_t kept = 1U << VP_RUNTIME_COUNTER;
  if (std::ranges::count(config.pe_files(), "queue") != 0) kept |= 1U << VP_QUEUE_COUNTER;
  if (!config.part<ProfileConfig>().functions.empty()) kept |= VP_PROFILE_EVENT_COUNTERS | VP_PROFILE_HIT_COUNTERS;
  return kept;
}

void check_dma_can_be_paused(const RunConfig& config) {
  if (std::ranges::count(config.pe_files(), "memguard") != 0) {
    throw InputError("MemGuard halts a core by a counter's overflow, which cannot pause the DMA engine",
                     {.hint = "use token_bucket or mempol, or leave dma.share at 100"});
  }
  if (config.soc.apmu.errata) {
    throw InputError("with the board's errata the PE cannot reach the DMA engine to pause it",
                     {.hint = "turn apmu.errata off, or leave dma.share at 100"});
  }
}

}  // namespace

bool regulates_dma(const RunConfig& config) {
  return config.part<DmaConfig>().is_present() && regulator_of(config).dma_share < 100 &&
         has_built_in_regulator(config);
}

void allot_cost_counters(const RunConfig& config, CompileJob& job) {
  const unsigned cores = config.soc.cores;
  const bool is_large = cores > VP_BOARD_CORES;
  const bool with_dma = regulates_dma(config);
  if (!has_built_in_regulator(config) || (!is_large && !with_dma)) return;
  if (with_dma) check_dma_can_be_paused(config);

  std::uint32_t channels = 0;
  for (unsigned core = 0; core < cores; ++core) {
    if (!is_large || (!config.is_idle(core) && share_of(config, core) < 100)) channels |= 1U << core;
  }
  // With up to four cores, the board's channels and counters keep their numbers.
  const std::uint32_t kept = kept_counters(config);
  const std::uint32_t fixed = is_large ? channels << VP_HALT_CHANNEL0 : (1U << VP_BOARD_CORES * (1 + VP_NUM_COSTS)) - 1;
  std::uint64_t taken = kept | fixed;
  std::vector<unsigned> counters;
  for (unsigned row = 0; row < cores + (with_dma ? 1 : 0); ++row) {
    const std::array weights = weights_of(regulator_of(config), row == cores);
    for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) {
      if (row < cores && !is_large) {
        counters.push_back(VP_BOARD_CORES * (1 + cost) + row);
      } else if (weights.at(cost) == 0 || (row < cores && (channels >> row & 1) == 0)) {
        counters.push_back(kNoCounter);
      } else {
        taken |= std::uint64_t{1} << counters.emplace_back(std::countr_one(taken));
      }
    }
  }
  if (taken >> VP_NUM_COUNTERS != 0) {
    throw InputError(
        fmt::format("regulating {}{} needs {} counters, and the APMU has {}", counted(std::popcount(channels), "core"),
                    with_dma ? " and the DMA engine" : "", std::popcount(taken), VP_NUM_COUNTERS),
        {.notes = {fmt::format("each takes one for each event that has a weight, a core also one to halt it, and the "
                               "other firmware has {}",
                               std::popcount(kept))},
         .hint = is_large ? "leave a share at 100, or set a regulator.weight_* to 0"
                          : "leave dma.share at 100, or do not profile"});
  }
  job.flags.insert(job.flags.end(),
                   {fmt::format("-DVP_COST_COUNTERS={}", fmt::join(counters, ",")),
                    fmt::format("-DVP_COST_COUNTER_MASK={:#x}", taken & ~(kept | channels << VP_HALT_CHANNEL0) &
                                                                    (is_large ? ~0U : ~0U << VP_BOARD_CORES)),
                    fmt::format("-DVP_HALT_CHANNELS={:#x}", channels)});
  if (with_dma) job.flags.emplace_back("-DVP_REGULATES_DMA");
}

}  // namespace vp
