#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "firmware/linux/job.h"
#include "firmware/linux/layout.h"
#include "platform/guest/compiler.h"
#include "platform/sim/run_plan.h"

// The run's job, which firmware/linux/init.c carries out.

namespace vp::linux {

inline constexpr const char* kJobName = "the job";
inline constexpr Address kToHostAddress = VP_LINUX_JOB + offsetof(VpJob, tohost);
inline constexpr Address kBootedAddress = VP_LINUX_JOB + offsetof(VpJob, booted);
inline constexpr Address kInputAddress = VP_LINUX_JOB + offsetof(VpJob, has_input);
inline constexpr Address kShellAddress = VP_LINUX_JOB + offsetof(VpJob, has_shell);
inline constexpr Address kMeasureAddress = VP_LINUX_JOB + offsetof(VpJob, measure);
inline constexpr Address kProcessEndsAddress = VP_LINUX_JOB + offsetof(VpJob, process_ends);
inline constexpr Address kEndedCoreAddress = VP_LINUX_JOB + offsetof(VpJob, ended_core);
inline constexpr Address kWarmFlagsAddress = VP_LINUX_JOB + offsetof(VpJob, is_warm);

/// A part of the plan. Other instruments may add to it while they prepare.
struct Job {
  /// By their paths in the guest: indices of the plan's images, and the bytes of other files.
  std::map<std::string, std::size_t> programs;
  std::map<std::string, std::string> files;
  /// Shell lines to run before the cores' commands and programs, and after them.
  std::string start;
  std::string finish;
  /// Those for the very process that then becomes the core's program.
  std::array<std::string, VP_MAX_CORES> before_exec;

  /// Of one of `programs`.
  const std::string& path_of(std::size_t image) const;
};

/// Builds and reads the programs and files, and adds them to the plan. Throws InputError.
void plan_job(Compiler& compiler, RunPlan& plan);

/// The job as /init finds it in memory, with the programs as their images have them now. Throws InputError if it is too
/// large.
Image job_image(const RunPlan& plan);

/// Whether exec was given this path for a core's program. A command may run the same file, so the job spells it as no
/// command does.
bool is_launch_path(std::string_view path);

}  // namespace vp::linux
