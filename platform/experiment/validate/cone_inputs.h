#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "analysis/trace/read_trace.h"

// What a scenario's validations have in common with vp cone: the built-in models, and the noise of a run.

namespace vp::cone {

std::vector<std::string> built_in_models();

/// The file of that name, or else the built-in model. Throws InputError if there is neither.
std::filesystem::path find_model(const std::string& name);

/// A core has one fetch, one fill, one write-back and one uncached access under way at most.
inline constexpr std::uint64_t kRunInFlight = 4;

/// In the counters.csv of a simulated run: none, unless the counters took turns, or `info` reads one that is partial
/// because latencies wrapped.
Noise noise_of_run(std::uint64_t multiplex_cycles, const std::map<std::string, std::uint64_t>& wrapped_latencies,
                   const TraceInfo& info);

/// Sets the noise if `file` is the counters.csv of a simulated run, as the results.json above its folder describes it.
/// Warns if vp wrote the folder but that description is gone.
void add_noise_of_stored_run(const std::filesystem::path& file, TraceInfo& info);

}  // namespace vp::cone
