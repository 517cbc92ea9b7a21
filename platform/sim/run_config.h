#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "platform/guest/guest_isa.h"
#include "platform/sim/debug_config.h"
#include "platform/sim/parts.h"
#include "platform/soc/soc_config.h"

namespace vp {

inline constexpr std::string_view kIdleProgram = "idle";
inline constexpr std::string_view kNoFirmware = "none";

inline constexpr std::string_view kDirectBoot = "direct";
inline constexpr std::string_view kRomBoot = "rom";
inline constexpr std::string_view kLinuxBoot = "linux";
inline constexpr std::array<std::string_view, 3> kBootModes = {kDirectBoot, kRomBoot, kLinuxBoot};

/// In the order of the enumeration.
inline constexpr std::array<std::string_view, 2> kFidelities = {"rtl", "fast"};
std::string_view to_string(Fidelity fidelity);
Fidelity fidelity_named(std::string_view name);

/// kIdleProgram and the workloads; kNoFirmware and the components in firmware/pe/.
std::vector<std::string> built_in_programs();
std::vector<std::string> built_in_firmware();
bool is_built_in(const std::string& program);
bool is_built_in_firmware(const std::string& name);

struct CoreConfig {
  /// A built-in name, or the path of an ELF or source file as it can be opened from the working folder.
  std::string program{kIdleProgram};
  /// The LLC ways in which the core may allocate; empty for all.
  std::vector<unsigned> ways;
  /// Not 0: a workload that can make any number of accesses makes this many, and then ends the run.
  std::uint32_t accesses = 0;

  /// For a source file: more sources, folders of headers, compiler flags, arguments, and files that it can open.
  std::vector<std::string> sources{};
  std::vector<std::string> includes{};
  std::vector<std::string> flags{};
  std::vector<std::string> args{};
  std::vector<std::string> files{};
  /// For any program: the symbols at which the measured region begins and ends, and the run ends. Each may be empty.
  std::string begin_symbol{};
  std::string end_symbol{};
  std::string exit_symbol{};
  /// For a program from source. 0 for all that the rest of it leaves free.
  std::uint32_t heap_bytes = 0;
  /// For a program that is compiled here: one of kGuestIsas.
  std::string isa{kAutoIsa};
  /// It is a co-runner that starts again whenever it ends well.
  bool repeat = false;
  /// For an operating system's shell, before the program.
  std::vector<std::string> commands{};

  /// A workload that never ends, and whose warm-up the other programs wait for.
  bool runs_in_background() const;
};

/// All that decides one run. Instruments and workloads keep their settings in its parts.
struct RunConfig : Parts {
  /// What the blocks without a key of their own were given. `soc` has each block's form.
  Fidelity fidelity = Fidelity::kRtl;
  SocConfig soc;
  /// Those that the SoC does not have are idle.
  std::array<CoreConfig, VP_MAX_CORES> cores;
  /// Not 0, for --program: this many harts run cores[0].program.
  unsigned bare_harts = 0;
  /// The hart is bare because a scenario boots from the ROM, and not for --program.
  bool is_rom_scenario = false;
  /// One of kBootModes. With kRomBoot there is one bare hart, and the others start in the boot ROM.
  std::string boot_mode{kDirectBoot};
  /// A built-in name, or a path.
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
  /// From the command line: no key sets it.
  DebugConfig debug;
  /// 0 for no limit.
  Cycle max_cycles = 0;
  /// A run has hung when no hart commits an instruction for this long, and none waits for its timer.
  Cycle idle_cycles = 2'000'000;

  bool boots_from_rom() const { return boot_mode == kRomBoot; }
  bool boots_linux() const { return boot_mode == kLinuxBoot; }
  bool is_scenario() const { return bare_harts == 0 || is_rom_scenario; }
  bool is_idle(unsigned core) const {
    return core >= soc.cores || (core >= bare_harts && cores.at(core).program == kIdleProgram &&
                                 cores.at(core).commands.empty() && !boots_from_rom());
  }
  /// Other than what instruments link.
  bool has_firmware() const { return pe_firmware != kNoFirmware || !pe_components.empty(); }
  /// Each built-in name and file that the firmware is made of.
  std::vector<std::string> pe_files() const;
  /// The first core that runs anything but a workload in the background or one that repeats.
  unsigned victim() const;
  /// A bit for each LLC way in which the core may allocate.
  std::uint32_t permitted_ways(unsigned core) const { return permitted_ways(cores.at(core).ways); }
  std::uint32_t permitted_ways(const std::vector<unsigned>& listed) const;
};

}  // namespace vp
