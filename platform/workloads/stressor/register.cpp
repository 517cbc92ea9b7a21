#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "models/memory/llc_directory.h"
#include "platform/sim/registry.h"
#include "platform/workloads/stressor/stressor_config.h"

namespace vp {
namespace {

Recipe copy_recipe(const RunConfig& config, unsigned core) {
  return {{"firmware/host/copy.c"},
          {fmt::format("-DCOPY_BYTES={}", config.part<StressorConfig>().mm_bytes / 2)},
          accesses_input(config.cores[core].accesses)};
}

Recipe stressor_recipe(const RunConfig& config, unsigned core) {
  const std::string& name = config.cores[core].program;
  const auto& buffers = config.part<StressorConfig>();
  const std::uint32_t bytes = name.starts_with("mm_") ? buffers.mm_bytes : buffers.llc_bytes;
  // The steady state comes once the partition, or the buffer if that is smaller, has been swept, and the L1 has written
  // back the lines that it held meanwhile.
  constexpr std::uint32_t kL1Margin = 512;
  const std::uint32_t partition_lines = std::popcount(config.permitted_ways(core)) * config.soc.llc.sets;
  return {{"firmware/host/stressor.c"},
          {fmt::format("-DSTRESSOR_BYTES={}", bytes), fmt::format("-DSTRESSOR_WRITES={:d}", name.ends_with("_rw"))},
          {{"vp_param_warm_up_accesses", {std::min(partition_lines, bytes / kLlcLineBytes) + kL1Margin}},
           {"vp_param_accesses", {config.cores[core].accesses}}}};
}

}  // namespace

void register_stressor(Registry& registry) {
  constexpr ValueSpec kBufferBytes = multiples(64, std::int64_t{32} << 20U);
  registry.add_keys({
      {"stressor.llc_bytes", kBufferBytes, field_of(&StressorConfig::llc_bytes), "Buffer of `llc_r` and `llc_rw`"},
      {"stressor.mm_bytes", kBufferBytes, field_of(&StressorConfig::mm_bytes),
       "Buffer of `mm_r` and `mm_rw`, and the two arrays of `copy` together"},
  });
  registry.workloads.push_back({"copy", copy_recipe});
  for (const char* name : {"llc_r", "llc_rw", "mm_r", "mm_rw"})
    registry.workloads.push_back({.name = name, .recipe = stressor_recipe, .is_endless = true});
}

}  // namespace vp
