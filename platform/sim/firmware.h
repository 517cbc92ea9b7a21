#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "platform/counters/allotment.h"
#include "platform/guest/compiler.h"
#include "platform/sim/run_plan.h"

// From a run's configuration to the one image that owns the PE. All that build or check throw InputError.

namespace vp {

class Apmu;

/// The run has firmware, or an instrument links some.
bool needs_pe(const RunConfig& config);

/// For the run's APMU, but without what the user gives: sources and flags.
CompileJob firmware_job(const RunConfig& config);

/// Links `pe.firmware`, `pe.sources`, `pe.components`, what instruments add and `more_components`, or reads the ELF
/// file, and checks that it fits. With `apmu.errata`, it links for the board's PC + 4 fetch.
Image build_firmware(Compiler& compiler, const RunConfig& config,
                     const std::vector<std::filesystem::path>& more_components = {});

/// What the image's components and VP_OWN_COUNTERS claim; refused if two claim the same. The runtime's spare counter
/// and the halt channels are included only if something is claimed. `halted_cores` have channels.
std::vector<CounterOwner> claims_of(const Image& firmware, std::uint32_t halted_cores);

struct FirmwareSize {
  std::uint64_t ispm_bytes = 0;
  /// Without the stack.
  std::uint64_t dspm_bytes = 0;
};
FirmwareSize size_of(const Image& firmware, const ApmuConfig& apmu);

/// A component to install at run time. Its first segment is a VpLoadableHeader and the code.
const Image& build_loadable(Compiler& compiler, const RunConfig& config, const std::filesystem::path& source);

/// Fills the program's VP_LOADABLE_IMAGE arrays from sources in `folder`, adds those components to the plan, and tells
/// the program where the firmware's queue is.
void connect_to_queue(Compiler& compiler, RunPlan& plan, Image& program, const std::filesystem::path& folder);

/// After elaboration. Releases the PE, unless it `stays_held`.
void load_firmware(Apmu& apmu, const Image& firmware, bool stays_held = false);

/// Writes those of `params.*` that the image declares.
void set_parameters(Image& image, const RunConfig& config);

}  // namespace vp
