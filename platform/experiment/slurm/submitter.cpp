#include "platform/experiment/slurm/submitter.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/digest.h"
#include "common/input_error.h"
#include "common/whole_file.h"
#include "platform/experiment/slurm/client.h"

namespace vp::slurm {
namespace {

/// The pause after a failure doubles from this, up to 13 s.
constexpr std::chrono::milliseconds kFirstPause{200};
constexpr unsigned kMostDoublings = 6;
/// For an error that is not known to pass. It is most likely a wrong option, which the user wants to hear of soon.
constexpr std::size_t kMostBlindAttempts = 4;

// No text of the user's is in the script: paths come as its arguments.
constexpr const char* kJobScript = R"sh(#!/bin/sh
task="$2/$(($3 + SLURM_ARRAY_TASK_ID))"
exec "$1" sweep --task "$task" >"$task.log" 2>&1
)sh";

[[noreturn]] void fail_to_submit(const std::string& error) {
  throw InputError("Slurm refuses the jobs", {.notes = {error},
                                              .hint = "--slurm NAME=VALUE passes an option to sbatch, and "
                                                      "--array-size N submits fewer at once"});
}

}  // namespace

Quota::Quota(const Client::Limits& limits, const Options& options)
    : most_records_(std::max<std::size_t>(limits.job_records / 2, 1)),
      largest_array_(std::min({limits.array_size, options.array_size.value_or(SIZE_MAX), most_records_})),
      // Slurm throttles each array by itself, so under --jobs there is only one.
      one_at_a_time_(options.jobs.has_value()),
      record_age_(limits.record_seconds) {}

std::size_t Quota::next_array_size(std::size_t waiting, Load load) {
  while (!records_.empty() && records_.front() <= std::chrono::steady_clock::now()) records_.pop_front();
  if (load.arrays != 0 && (one_at_a_time_ || load.arrays >= most_arrays_)) return 0;
  const std::size_t size = std::min({waiting, largest_array_, trial_size_});
  return load.jobs + records_.size() + size <= most_records_ ? size : 0;
}

void Quota::note_accepted(std::size_t size) {
  if (size == trial_size_) trial_size_ *= 2;
}

void Quota::note_refused(std::size_t size, Load load) {
  if (load.arrays != 0) most_arrays_ = load.arrays;
  if (load.arrays == 0 || size == trial_size_) trial_size_ = std::max<std::size_t>(size / 2, 1);
}

// With a MinJobAge of 0 the controller never forgets, and waiting would not help.
void Quota::note_job_ended() { records_.push_back(std::chrono::steady_clock::now() + record_age_); }

std::optional<Submitter::Accepted> Submitter::advance(std::size_t waiting, Quota::Load load, const TaskWriter& write) {
  if (waiting == 0 || std::chrono::steady_clock::now() < next_step_) return std::nullopt;
  if (unconfirmed_) return look_for_unconfirmed(load);
  const std::size_t size = quota_.next_array_size(waiting, load);
  if (size == 0) {
    if (load.jobs == 0) notice_once("the rest will wait: finished jobs count towards MaxJobCount for MinJobAge");
    return std::nullopt;
  }
  const std::size_t first = std::exchange(next_number_, next_number_ + size);
  for (std::size_t index = 0; index < size; ++index) write(index, task_file(first + index));
  const Attempt attempt{first, size, submit(first, size)};
  if (attempt.reply.array) return accept(attempt, *attempt.reply.array);

  const std::string& error = attempt.reply.error;
  if (!attempt.reply.succeeded && submit_error_of(error) == SubmitError::kNoRoom) {
    withdraw(attempt);
    quota_.note_refused(size, load);
    notice_once("Slurm takes no more jobs for now, so the rest will wait: " + error);
  } else {
    unconfirmed_ = attempt;
    doubtful_scripts_.insert(script_name(first));
    if (submit_error_of(error) == SubmitError::kNoContact) notice_once("sbatch fails, and is tried again: " + error);
  }
  back_off(error, load);
  return std::nullopt;
}

std::set<Client::Array> Submitter::strays() const {
  return client_.arrays_running(doubtful_scripts_).value_or(std::set<Client::Array>());
}

std::string Submitter::script_name(std::size_t first) const {
  return Digest().add(task_file(first).string()).hex() + ".sh";
}

Client::Submission Submitter::submit(std::size_t first, std::size_t size) const {
  const std::filesystem::path script = folder_ / script_name(first);
  write_whole_file(script, kJobScript);
  std::vector<std::string> arguments = {"--parsable", "--job-name=" + options_.job_name, "--output=/dev/null"};
  arguments.push_back(fmt::format("--array=0-{}{}", size - 1, options_.jobs ? fmt::format("%{}", *options_.jobs) : ""));
  arguments.insert(arguments.end(), options_.sbatch.begin(), options_.sbatch.end());
  arguments.insert(arguments.end(), {script, options_.program, folder_, std::to_string(first)});
  return client_.submit(arguments);
}

std::optional<Submitter::Accepted> Submitter::look_for_unconfirmed(Quota::Load load) {
  const Attempt attempt = *unconfirmed_;
  const std::optional<std::set<Client::Array>> found = client_.arrays_running({script_name(attempt.first)});
  if (!found) {
    back_off(attempt.reply.error, load);
    return std::nullopt;
  }
  unconfirmed_.reset();
  if (!found->empty()) return accept(attempt, *found->begin());
  if (attempt.reply.succeeded) fail_to_submit(attempt.reply.error);
  withdraw(attempt);
  return std::nullopt;
}

Submitter::Accepted Submitter::accept(const Attempt& attempt, const Client::Array& array) {
  quota_.note_accepted(attempt.size);
  doubtful_scripts_.erase(script_name(attempt.first));
  failures_ = 0;
  idle_failures_.clear();
  return {array, attempt.first, attempt.size};
}

// Should the controller still come to the request, its jobs find nothing to simulate.
void Submitter::withdraw(const Attempt& attempt) const {
  for (std::size_t index = 0; index < attempt.size; ++index) std::filesystem::remove(task_file(attempt.first + index));
}

void Submitter::back_off(const std::string& error, Quota::Load load) {
  const auto now = std::chrono::steady_clock::now();
  next_step_ = now + kFirstPause * (1U << std::min(failures_++, kMostDoublings));
  if (load.jobs != 0) return;  // Giving up would cancel them.
  idle_failures_.push_back(now);
  const SubmitError kind = submit_error_of(error);
  if (kind == SubmitError::kOther && idle_failures_.size() >= kMostBlindAttempts) fail_to_submit(error);
  if (now - idle_failures_.front() < kLongestOutage) return;
  if (kind != SubmitError::kNoContact) fail_to_submit(error);
  fail_for_outage();
}

void Submitter::notice_once(const std::string& text) {
  if (noticed_.insert(text).second) progress_.notice(text);
}

}  // namespace vp::slurm
