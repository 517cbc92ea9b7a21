#include "platform/experiment/slurm/messages.h"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "common/text.h"

namespace vp::slurm {
namespace {

using Phrases = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Phrases words) { return std::ranges::count(words, word) != 0; }

/// `parts` are in lower case.
bool mentions(std::string_view text, Phrases parts) {
  const std::string lowered = lower_case(text);
  return std::ranges::any_of(parts, [&](std::string_view part) { return lowered.find(part) != std::string::npos; });
}

bool never_starts(std::string_view reason) {
  // A limit on one job, such as QOSMaxWallDurationPerJobLimit. Those on a user or a group pass as other jobs end.
  const bool is_maximum = reason.starts_with("QOSMax") || reason.starts_with("AssocMax");
  return (is_maximum && mentions(reason, {"perjob", "pernode"})) || reason.starts_with("QOSMin") ||
         is_among(reason, {"AccountNotAllowed", "BadConstraints", "DependencyNeverSatisfied", "InvalidAccount",
                           "InvalidQOS", "MaxMemPerLimit", "PartitionConfig", "PartitionTimeLimit", "QOSNotAllowed"});
}

}  // namespace

JobOutlook outlook_of(std::string_view state, std::string_view reason) {
  if (is_among(state, {"BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED",
                       "TIMEOUT"})) {
    return JobOutlook::kDead;
  }
  if (is_among(state, {"REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT"})) return JobOutlook::kHeldAfterFailure;
  if (state != "PENDING") return JobOutlook::kUnderWay;
  if (reason == "JobHeldUser") return JobOutlook::kHeldByUser;
  if (reason == "JobHeldAdmin") return JobOutlook::kHeldByAdmin;
  // Slurm words its own holds freely, as in "launch failed requeued held".
  if (mentions(reason, {" held", "_held", "jobhold", "reservationdeleted"})) return JobOutlook::kHeldAfterFailure;
  if (never_starts(reason)) return JobOutlook::kNeverStarts;
  const bool is_usual = is_among(reason, {"", "None", "BeginTime", "Cleaning", "JobArrayTaskLimit", "Priority",
                                          "Prolog", "Resources", "WaitingForScheduling"});
  return is_usual ? JobOutlook::kUnderWay : JobOutlook::kDelayed;
}

SubmitError submit_error_of(std::string_view message) {
  // First, since sbatch may have waited for room before it lost contact.
  if (mentions(message, {"timed out", "unable to contact", "connection", "zero bytes", "send failure",
                         "receive failure", "not connected", "standby mode", "unexpected message"})) {
    return SubmitError::kNoContact;
  }
  const bool is_full =
      mentions(message, {"maxsubmit", "submitjobslimit", "temporarily", "create job record", "queue full"});
  return is_full ? SubmitError::kNoRoom : SubmitError::kOther;
}

}  // namespace vp::slurm
