#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "platform/counters/counter_spec.h"
#include "platform/soc/soc_config.h"

namespace vp {

inline constexpr std::string_view kIdleProgram = "idle";
inline constexpr std::string_view kNoFirmware = "none";
inline constexpr std::array<std::string_view, 7> kBuiltInPrograms = {kIdleProgram, "disparity", "paging", "llc_r",
                                                                     "llc_rw",     "mm_r",      "mm_rw"};
inline constexpr std::array<std::string_view, 2> kBuiltInFirmware = {kNoFirmware, "token_bucket"};

struct CoreConfig {
  /// One of kBuiltInPrograms, or the path of an ELF or .c file as it can be opened from the working folder.
  std::string program{kIdleProgram};
  /// The core's budget, in percent of the peak rate of LLC hits.
  double share = 100;
  /// The LLC ways in which the core may allocate; empty for all.
  std::vector<unsigned> ways;
  /// Not 0: a stressor measures this many accesses after its warm-up, and then ends the run. Also for `paging`.
  std::uint32_t accesses = 0;

  bool is_stressor() const {
    return program == "llc_r" || program == "llc_rw" || program == "mm_r" || program == "mm_rw";
  }
  /// A stressor that never ends, and whose warm-up the other programs wait for.
  bool runs_in_background() const { return is_stressor() && accesses == 0; }
};

struct DisparityConfig {
  std::uint32_t width = 48;
  std::uint32_t height = 36;
  std::uint32_t levels = 8;
  /// Even.
  std::uint32_t window = 4;
  /// Of the generated pair of images.
  std::uint32_t seed = 1;
};

struct StressorConfig {
  /// The buffer of llc_r and llc_rw, and that of mm_r and mm_rw: multiples of 64, up to 32 MiB.
  std::uint32_t llc_bytes = 256 * 1024;
  std::uint32_t mm_bytes = 512 * 1024;
};

struct RegulatorConfig {
  /// Cycles between polls.
  std::uint32_t period = 2000;
  /// The bucket holds this many periods' budget.
  std::uint32_t window = 2;
  /// What a share of 100% means: LLC read hits per cycle.
  double peak_hit_rate = 0.0344;
  /// Tokens per request.
  std::uint32_t weight_llc_read = 10000;
  std::uint32_t weight_llc_write = 0;
  std::uint32_t weight_mem_read = 6120;
  std::uint32_t weight_mem_write = 4400;
};

struct SampleConfig {
  /// Cycles per row of counters.csv; 0 for no sampling.
  Cycle cycles = 0;
  /// Not 0: counters that do not fit together take turns of this many cycles.
  Cycle multiplex_cycles = 0;
  /// Empty for the memory path of the victim's core.
  std::vector<CounterSpec> counters;
};

/// All that decides one run.
struct RunConfig {
  SocConfig soc;
  std::array<CoreConfig, VP_NUM_CORES> cores;
  /// Not 0, for --program: this many harts start at the entry point of cores[0].program, with no resident stub.
  unsigned bare_harts = 0;
  /// One of kBuiltInFirmware, or a path.
  std::string pe_firmware{kNoFirmware};
  RegulatorConfig regulator;
  DisparityConfig disparity;
  StressorConfig stressor;
  SampleConfig sample;
  /// 0 for no limit.
  Cycle max_cycles = 0;
  /// A run has hung when no hart commits an instruction for this long, and none waits for its timer.
  Cycle idle_cycles = 2'000'000;

  /// The first core that runs anything but a stressor in the background.
  unsigned victim() const {
    for (unsigned core = 0; core < cores.size(); ++core) {
      if (cores[core].program != kIdleProgram && !cores[core].runs_in_background()) return core;
    }
    return 0;
  }
  std::vector<CounterSpec> sampled_counters() const {
    return sample.counters.empty() ? memory_path_counters(victim()) : sample.counters;
  }
};

}  // namespace vp
