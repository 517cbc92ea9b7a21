#include "platform/scenario/keys.h"

namespace vp {

std::vector<Key> regulator_keys() {
  constexpr std::int64_t kMaxWeight = 1'000'000;
  return {
      {"regulator.period", integers(100, 100'000'000), [](RunConfig& c) { return &c.regulator.period; },
       "Cycles between polls"},
      {"regulator.window", integers(1, 1000), [](RunConfig& c) { return &c.regulator.window; },
       "A core may save up this many periods' budget"},
      {"regulator.lend",
       {Type::kBoolean},
       [](RunConfig& c) { return &c.regulator.lend; },
       "MemPol lends unused bandwidth"},
      {"regulator.global_share", integers(0, 400), [](RunConfig& c) { return &c.regulator.global_share; },
       "MemPol lends up to this total, in percent of the peak; 0 for the running cores' shares"},
      {"regulator.peak_hit_rate", positive_up_to(1), [](RunConfig& c) { return &c.regulator.peak_hit_rate; },
       "What a share of 100% means, in LLC read hits per cycle"},
      {"regulator.weight_llc_read", integers(1, kMaxWeight), [](RunConfig& c) { return &c.regulator.weight_llc_read; },
       "Tokens per LLC read"},
      {"regulator.weight_llc_write", integers(0, kMaxWeight),
       [](RunConfig& c) { return &c.regulator.weight_llc_write; }, "Tokens per LLC write"},
      {"regulator.weight_mem_read", integers(0, kMaxWeight), [](RunConfig& c) { return &c.regulator.weight_mem_read; },
       "Tokens per refill from DRAM"},
      {"regulator.weight_mem_write", integers(0, kMaxWeight),
       [](RunConfig& c) { return &c.regulator.weight_mem_write; }, "Tokens per eviction to DRAM"},
  };
}

}  // namespace vp
