#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "analysis/trace/read_trace.h"

// What is known of the noise in the counters.csv of a simulated run.

namespace vp::cone {

/// A core has one fetch, one fill, one write-back and one uncached access under way at most.
inline constexpr std::uint64_t kRunInFlight = 4;

/// None, unless the counters took turns, or `info` reads one that is partial because latencies wrapped.
Noise noise_of_run(std::uint64_t multiplex_cycles, const std::map<std::string, std::uint64_t>& wrapped_latencies,
                   const TraceInfo& info);

/// Sets the noise if `file` is the counters.csv of a simulated run, as the results.json above its folder describes it.
/// Warns if vp wrote the folder but that description is gone.
void add_noise_of_stored_run(const std::filesystem::path& file, TraceInfo& info);

}  // namespace vp::cone
