// The programs `chase` and `stream`, which time the memory system as the lab did on its later board.

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/input_error.h"
#include "models/bus/transaction.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

constexpr std::int64_t kLargestSpan = 16 << 20;
constexpr std::array<std::string_view, 3> kStreamKinds = {"loads", "stores", "write_backs"};

struct ChaseConfig {
  std::uint32_t bytes = 64 * 1024;
  std::uint32_t stride = 16;
  std::uint32_t warm_up = 0;
  bool stores = false;
  bool uncached = false;
};

struct StreamConfig {
  std::string kind{kStreamKinds.front()};
  std::uint32_t lines = 256;
  std::uint32_t stride = 16;
  bool shared = false;
};

// Sattolo's shuffle, which makes one cycle of all elements. Each begins with the offset of the next.
std::vector<std::uint32_t> random_cycle(const ChaseConfig& chase) {
  const std::size_t spacing = chase.stride / sizeof(std::uint32_t);
  const std::uint32_t elements = chase.bytes / chase.stride;
  std::vector<std::uint32_t> words(elements * spacing);
  for (std::uint32_t element = 0; element < elements; ++element) words[element * spacing] = element * chase.stride;
  std::mt19937 random(elements);
  for (std::uint32_t last = elements - 1; last > 0; --last)
    std::swap(words[last * spacing], words[random() % last * spacing]);
  return words;
}

Recipe chase_recipe(const RunConfig& config, unsigned core) {
  const auto& chase = config.part<ChaseConfig>();
  if (chase.bytes % chase.stride != 0) {
    throw InputError(fmt::format("chase.bytes is {}, which is no whole number of elements", chase.bytes),
                     {.hint = fmt::format("make it a multiple of chase.stride, which is {}", chase.stride)});
  }
  return {.sources = {"firmware/host/chase.c"},
          .flags = {fmt::format("-DCHASE_BYTES={}", chase.bytes), fmt::format("-DCHASE_UNCACHED={:d}", chase.uncached),
                    fmt::format("-DCHASE_STORES={:d}", chase.stores)},
          .inputs = {{.symbol = "chase_elements", .words = random_cycle(chase), .holds_pointers = true},
                     {"vp_param_warm_up_accesses", {chase.warm_up != 0 ? chase.warm_up : chase.bytes / chase.stride}},
                     {"vp_param_accesses", {config.cores[core].accesses}}},
          .needs_bare_metal = chase.uncached};
}

Recipe stream_recipe(const RunConfig& config, unsigned own) {
  const auto& stream = config.part<StreamConfig>();
  if (std::int64_t{stream.lines} * stream.stride > kLargestSpan) {
    throw InputError(fmt::format("{} lines that are {} bytes apart span more than 16 MiB", stream.lines, stream.stride),
                     {.hint = "lower stream.lines or stream.stride"});
  }
  const TileConfig& l1 = config.soc.tiles[own];
  const unsigned sets = l1.dcache_bytes / l1.dcache_ways / kL1LineBytes;
  const unsigned room = l1.dcache_ways * sets / std::gcd(stream.stride / kL1LineBytes, sets);
  if (stream.kind == "write_backs" && stream.lines > room) {
    throw InputError(fmt::format("the L1 holds only {} of the {} lines to write back", room, stream.lines),
                     {.hint = "lower stream.lines or stream.stride"});
  }
  std::uint32_t harts = 0;
  for (unsigned core = 0; core < config.soc.cores; ++core)
    harts |= config.cores[core].program == "stream" ? 1U << core : 0;
  if (config.cores[own].repeat && !std::has_single_bit(harts))
    throw InputError("stream cannot repeat on several cores, which start together", {.hint = "use llc_r or llc_rw"});
  return {.sources = {"firmware/host/stream.c"},
          .flags = {fmt::format("-DSTREAM_KIND={}", stream.kind), fmt::format("-DSTREAM_LINES={}", stream.lines),
                    fmt::format("-DSTREAM_STRIDE={}", stream.stride),
                    fmt::format("-DSTREAM_SHARED={:d}", stream.shared), fmt::format("-DSTREAM_HARTS={}", harts)},
          .needs_bare_metal = true};
}

}  // namespace

void register_microbenchmarks(Registry& registry) {
  constexpr ValueSpec kSpan = multiples(16, kLargestSpan);
  registry.add_keys({
      {"chase.bytes", kSpan, field_of(&ChaseConfig::bytes), "The buffer of `chase`"},
      {"chase.stride", kSpan, field_of(&ChaseConfig::stride), "Bytes from one of its elements to the next"},
      {"chase.warm_up", kAnyWord, field_of(&ChaseConfig::warm_up), "Steps before it measures; 0 for one lap"},
      {"chase.stores", kBoolean, field_of(&ChaseConfig::stores), "`true`: each step also stores to its element"},
      {"chase.uncached", kBoolean, field_of(&ChaseConfig::uncached),
       "`true`: it first makes every core's accesses bypass the LLC"},
      {"stream.kind", one_of(kStreamKinds), field_of(&StreamConfig::kind), "What `stream` times"},
      {"stream.lines", integers(1, kLargestSpan / 16), field_of(&StreamConfig::lines), "Each core's L1 lines"},
      {"stream.stride", kSpan, field_of(&StreamConfig::stride), "Bytes from one to the next"},
      {"stream.shared", kBoolean, field_of(&StreamConfig::shared), "`true`: all cores use the same lines"},
  });
  registry.workloads.push_back({.name = "chase", .recipe = chase_recipe, .is_endless = true});
  registry.workloads.push_back({"stream", stream_recipe});
}

}  // namespace vp
