#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "platform/sim/run.h"
#include "platform/sim/run_plan.h"

// What other folders use of snapshots. docs/snapshots.md is their reference.

namespace vp::snapshot {

inline constexpr const char* kFileKey = "snapshot.file";

/// When to save. Each hart then stops at its next commit, or at once if it has just committed or is in `wfi`, so the
/// hart that gets there retires at most one instruction more.
struct SavePoint {
  enum class Kind {
    kCycle,
    /// Any hart commits the instruction at this virtual address. The cores cannot run ahead meanwhile.
    kPc,
    /// Any hart commits a store to this physical address.
    kStore,
  };

  Kind kind = Kind::kCycle;
  std::uint64_t value = 0;
};

/// For InstrumentSpec::rehearse. Simulates `plan` as it is, in a child process, and writes a state that runs with other
/// programs and firmware can share: the cores, memories and built-in devices. The listener's functions are called in
/// this process. False if the run ends first. Throws std::runtime_error if it is interrupted or breaks off.
bool save_shared_state(const RunPlan& plan, const SavePoint& point, const std::filesystem::path& file,
                       const RunListener& listener);

/// Makes `plan` start from such a file. The APMU, the EVUs and all instruments are fresh, the
/// plan's firmware is loaded, and so are those of its images that are named. Throws InputError if the file is missing,
/// damaged, or for another number of cores.
void start_from_shared_state(RunPlan& plan, const std::filesystem::path& file, std::vector<std::string> images);

/// It starts from the user's snapshot, or from a shared state.
bool is_restored(const RunPlan& plan);

}  // namespace vp::snapshot
