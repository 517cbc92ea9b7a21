#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "platform/instruments/regulation/regulator_config.h"
#include "platform/sim/run_config.h"
#include "platform/sim/run_result.h"

// What shares and requests are worth in the regulator's tokens. The DMA engine counts as the core after the last.

namespace vp {

inline const RegulatorConfig& regulator_of(const RunConfig& config) { return config.part<RegulatorConfig>(); }

/// In the order of vp/regulator_log.h. The DMA engine's writes hold the coherence unit, and so cost as much as reads.
inline std::array<std::uint32_t, 4> weights_of(const RegulatorConfig& regulator, bool is_dma = false) {
  return {regulator.weight_llc_read, is_dma ? regulator.weight_llc_read : regulator.weight_llc_write,
          regulator.weight_mem_read, regulator.weight_mem_write};
}

/// Tokens per cycle at 100%.
inline double peak_token_rate(const RegulatorConfig& regulator) {
  return regulator.peak_hit_rate * regulator.weight_llc_read;
}

/// Of the peak rate, for tokens that are spent in so many cycles; 0 if that is none.
inline double percent_of_peak(const RegulatorConfig& regulator, double tokens, double cycles) {
  const double peak = peak_token_rate(regulator) * cycles;
  return peak > 0 ? 100 * tokens / peak : 0;
}

/// The cores, and the DMA engine if it is regulated.
unsigned regulated_rows(const RunConfig& config);
double share_of(const RunConfig& config, unsigned core);
std::string share_key(const RunConfig& config, unsigned core);
/// Tokens per period.
std::int64_t budget_of(const RunConfig& config, unsigned core);
/// 1 for each core that lends and borrows under MemPol. A share of 100 means "not limited", and is not for lending.
std::vector<std::uint32_t> pooled_cores(const RunConfig& config);
/// For those cores together. Throws InputError if `regulator.global_share` is less than the running cores have.
std::int64_t global_budget(const RunConfig& config);
/// A read that causes one request of every kind.
std::int64_t dearest_read(const RegulatorConfig& regulator);
double tokens_spent(const RegulatorConfig& regulator, const CoreTally& tally, bool is_dma = false);
/// What a core spent in the measured region, over its budget for that time.
double budget_used(const RegulatorConfig& regulator, std::int64_t budget, const RunResult& result, unsigned core);
/// Once `result` has the cores' tallies.
void add_bandwidths(const RegulatorConfig& regulator, RunResult& result);

/// Throws InputError if the firmware's 32-bit arithmetic could overflow, or a budget rounds to nothing.
void check_token_range(const RunConfig& config, bool with_global_budget);

}  // namespace vp
