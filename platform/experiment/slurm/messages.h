#pragma once

#include <string_view>

// What Slurm's states, reasons and errors mean for a sweep.

namespace vp::slurm {

enum class JobOutlook {
  kUnderWay,
  /// It may start later, but waits for more than its turn: a partition that is down, or a limit on a group.
  kDelayed,
  kDead,
  /// By Slurm, as after a failed prolog. Another node may do better.
  kHeldAfterFailure,
  kHeldByUser,
  kHeldByAdmin,
  /// It asks for what it cannot have.
  kNeverStarts,
};

/// From squeue's %T and %r.
JobOutlook outlook_of(std::string_view state, std::string_view reason);

enum class SubmitError {
  /// A limit on the number of jobs. Nothing was queued.
  kNoRoom,
  /// The controller's answer did not come, though the jobs may be queued.
  kNoContact,
  kOther,
};

/// From what sbatch printed.
SubmitError submit_error_of(std::string_view message);

}  // namespace vp::slurm
