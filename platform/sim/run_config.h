#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "platform/counters/counter_spec.h"
#include "platform/instruments/profile/profile_config.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/sim/debug_config.h"
#include "platform/soc/soc_config.h"
#include "platform/workloads/vision/vision_config.h"

namespace vp {

inline constexpr std::string_view kIdleProgram = "idle";
inline constexpr std::array<std::string_view, 11> kBuiltInPrograms = {
    kIdleProgram, "disparity", "mser", "sift", "stitch", "paging", "copy", "llc_r", "llc_rw", "mm_r", "mm_rw"};

inline constexpr std::string_view kDirectBoot = "direct";
inline constexpr std::string_view kRomBoot = "rom";
inline constexpr std::array<std::string_view, 2> kBootModes = {kDirectBoot, kRomBoot};

struct CoreConfig {
  /// One of kBuiltInPrograms, or the path of an ELF or .c file as it can be opened from the working folder.
  std::string program{kIdleProgram};
  /// The core's budget, in percent of the peak rate of LLC hits.
  double share = 100;
  /// The LLC ways in which the core may allocate; empty for all.
  std::vector<unsigned> ways;
  /// Not 0: a stressor measures this many accesses after its warm-up, and then ends the run. Also for `paging` and
  /// `copy`.
  std::uint32_t accesses = 0;

  /// For a .c program: more sources, folders of headers, compiler flags, arguments, and files that it can open.
  std::vector<std::string> sources{};
  std::vector<std::string> includes{};
  std::vector<std::string> flags{};
  std::vector<std::string> args{};
  std::vector<std::string> files{};
  /// For any program: the symbols at which the measured region begins and ends, and the run ends. Each may be empty.
  std::string begin_symbol{};
  std::string end_symbol{};
  std::string exit_symbol{};

  bool is_stressor() const {
    return program == "llc_r" || program == "llc_rw" || program == "mm_r" || program == "mm_rw";
  }
  /// A stressor that never ends, and whose warm-up the other programs wait for.
  bool runs_in_background() const { return is_stressor() && accesses == 0; }
};

struct StressorConfig {
  /// The buffer of llc_r and llc_rw, and that of mm_r and mm_rw: multiples of 64, up to 32 MiB.
  std::uint32_t llc_bytes = 256 * 1024;
  std::uint32_t mm_bytes = 512 * 1024;
};

struct SampleConfig {
  /// Cycles per row of counters.csv; 0 for no sampling.
  Cycle cycles = 0;
  /// Not 0: counters that do not fit together take turns of this many cycles.
  Cycle multiplex_cycles = 0;
  /// If firmware needs the counters, go without sampling instead of refusing the run.
  bool optional = false;
  /// Empty for the memory path of the victim's core.
  std::vector<CounterSpec> counters;
};

/// All that decides one run.
struct RunConfig {
  /// What the blocks without a key of their own were given. `soc` has each block's form.
  Fidelity fidelity = Fidelity::kRtl;
  SocConfig soc;
  std::array<CoreConfig, VP_NUM_CORES> cores;
  /// Not 0, for --program: this many harts start at the entry point of cores[0].program, with no resident stub.
  unsigned bare_harts = 0;
  /// The hart is bare because a scenario boots from the ROM, and not for --program.
  bool is_rom_scenario = false;
  /// One of kBootModes. With kRomBoot there is one bare hart, and the others start in the boot ROM.
  std::string boot_mode{kDirectBoot};
  /// One of kBuiltInFirmware, or a path.
  std::string pe_firmware{kNoFirmware};
  /// More files of that firmware.
  std::vector<std::string> pe_sources;
  /// Built-in names or .c files, to link with it.
  std::vector<std::string> pe_components;
  std::vector<std::string> pe_flags;
  /// For firmware that is a raw image: the file of its data, if any, and where that goes in the DSPM.
  std::string pe_data;
  std::uint32_t pe_data_offset = 0x200;
  /// What firmware and programs declare with VP_PARAMETER, by name.
  std::map<std::string, std::vector<std::uint32_t>> parameters;
  RegulatorConfig regulator;
  DisparityConfig disparity;
  ImageConfig mser{.width = 88, .height = 66};
  ImageConfig sift{.width = 32, .height = 32};
  ImageConfig stitch{.width = 128, .height = 96};
  StressorConfig stressor;
  SampleConfig sample;
  ProfileConfig profile;
  /// From the command line: no key sets it.
  DebugConfig debug;
  /// 0 for no limit.
  Cycle max_cycles = 0;
  /// A run has hung when no hart commits an instruction for this long, and none waits for its timer.
  Cycle idle_cycles = 2'000'000;

  bool boots_from_rom() const { return boot_mode == kRomBoot; }
  bool is_scenario() const { return bare_harts == 0 || is_rom_scenario; }
  /// Other than the profiler.
  bool has_firmware() const { return pe_firmware != kNoFirmware || !pe_components.empty(); }
  /// Each built-in name and file that the firmware is made of.
  std::vector<std::string> pe_files() const {
    if (!has_firmware()) return {};
    std::vector<std::string> files = pe_sources;
    if (pe_firmware != kNoFirmware) files.insert(files.begin(), pe_firmware);
    files.insert(files.end(), pe_components.begin(), pe_components.end());
    return files;
  }
  /// The first core that runs anything but a stressor in the background.
  unsigned victim() const {
    for (unsigned core = 0; core < cores.size(); ++core) {
      if (cores[core].program != kIdleProgram && !cores[core].runs_in_background()) return core;
    }
    return 0;
  }
  unsigned profiled_core() const { return profile.core == kVictimCore ? victim() : std::stoul(profile.core); }
  std::vector<CounterSpec> sampled_counters() const {
    return sample.counters.empty() ? memory_path_counters(topology_of(soc), victim()) : sample.counters;
  }
};

}  // namespace vp
