#include "platform/experiment/slurm/client.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <initializer_list>
#include <sstream>
#include <string>
#include <system_error>

#include "common/input_error.h"
#include "common/process.h"
#include "common/scan.h"
#include "common/text.h"

namespace vp::slurm {
namespace {

ProcessOutput call(const char* program, ToolCommand arguments) {
  arguments.insert(arguments.begin(), program);
  // These variables would make the commands hide jobs, or wait for them. And Ctrl-C must not end sbatch between
  // submitting an array and saying which to cancel.
  const ProcessOptions options{.variables = {"SQUEUE_", "SCANCEL_", "SBATCH_WAIT="}, .has_own_group = true};
  try {
    ProcessOutput reply = run_process(std::move(arguments), options, Errors::kApart);
    for (std::string* text : {&reply.out, &reply.err}) text->erase(text->find_last_not_of('\n') + 1);
    return reply;
  } catch (const std::runtime_error& error) {
    return {.err = error.what()};
  }
}

/// In "MaxArraySize    = 1001" or "max_array_tasks=100".
std::optional<std::size_t> configured(std::string_view config, std::string_view name) {
  const std::size_t at = config.find(name);
  const std::size_t digits = at == std::string::npos ? at : config.find_first_not_of(" =", at + name.size());
  std::size_t number = 0;
  if (digits == std::string::npos) return std::nullopt;
  const bool is_number = std::from_chars(&config[digits], config.data() + config.size(), number).ec == std::errc();
  return is_number ? std::optional(number) : std::nullopt;
}

std::vector<std::string> on_clusters(const std::string& clusters, std::vector<std::string> arguments) {
  if (!clusters.empty()) arguments.insert(arguments.begin(), "--clusters=" + clusters);
  return arguments;
}

std::map<std::string, std::vector<std::string>> ids_by_cluster(const std::set<Client::Array>& arrays) {
  std::map<std::string, std::vector<std::string>> ids;
  for (const Client::Array& array : arrays) ids[array.cluster].push_back(array.id);
  return ids;
}

using Phrases = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Phrases words) { return std::ranges::count(words, word) != 0; }

/// `parts` are in lower case.
bool mentions(std::string_view text, Phrases parts) {
  const std::string lowered = lower_case(text);
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(lowered, part); });
}

bool never_starts(std::string_view reason) {
  // A limit on one job, such as QOSMaxWallDurationPerJobLimit. Those on a user or a group pass as other jobs end.
  const bool is_maximum = reason.starts_with("QOSMax") || reason.starts_with("AssocMax");
  return (is_maximum && mentions(reason, {"perjob", "pernode"})) || reason.starts_with("QOSMin") ||
         is_among(reason, {"AccountNotAllowed", "BadConstraints", "DependencyNeverSatisfied", "InvalidAccount",
                           "InvalidQOS", "MaxMemPerLimit", "PartitionConfig", "PartitionTimeLimit", "QOSNotAllowed"});
}

}  // namespace

void fail_for_outage() {
  throw std::system_error(ETIMEDOUT, std::generic_category(), "Slurm has stopped answering; repeat the sweep later");
}

Client::Client(const std::vector<std::string>& sbatch_options) {
  for (const char* variable : {"SLURM_CLUSTERS", "SBATCH_CLUSTERS"}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') clusters_ = value;
  }
  for (const std::string& option : sbatch_options) {
    if (option.starts_with("--clusters=") || option.starts_with("--cluster=")) {
      clusters_ = option.substr(option.find('=') + 1);
    }
  }
}

Client::Limits Client::limits() const {
  Limits tightest{SIZE_MAX, SIZE_MAX, 0};
  // scontrol takes one cluster, and only by its name.
  for (const std::string_view cluster : split(clusters_, ',')) {
    const Limits own = limits_of(std::string(cluster == "all" ? "" : cluster));
    tightest = {std::min(tightest.array_size, own.array_size), std::min(tightest.job_records, own.job_records),
                std::max(tightest.record_seconds, own.record_seconds)};
  }
  return tightest;
}

Client::Limits Client::limits_of(const std::string& cluster) const {
  constexpr std::size_t kDefaultJobCount = 10'000;
  constexpr std::size_t kDefaultJobAge = 300;
  constexpr const char* kFix = "run this where sbatch works, or leave out --executor slurm";
  const ProcessOutput reply = call("scontrol", on_clusters(cluster, {"show", "config"}));
  const std::optional<std::size_t> size = configured(reply.out, "MaxArraySize");
  if (!reply.succeeded || !size) {
    throw InputError("Slurm does not answer",
                     {.notes = {reply.err.empty() ? "scontrol shows no MaxArraySize" : reply.err}, .hint = kFix});
  }
  if (*size == 0) throw InputError("this cluster has no job arrays: its MaxArraySize is 0", {.hint = kFix});
  return {std::min(*size, std::max<std::size_t>(configured(reply.out, "max_array_tasks").value_or(*size), 1)),
          configured(reply.out, "MaxJobCount").value_or(kDefaultJobCount),
          configured(reply.out, "MinJobAge").value_or(kDefaultJobAge)};
}

Client::Submission Client::submit(const std::vector<std::string>& arguments) const {
  const ProcessOutput reply = call("sbatch", arguments);
  if (!reply.succeeded) return {.error = reply.err.empty() ? "sbatch failed without a message" : reply.err};
  // A site's filter may print a greeting first. The cluster follows the id if it was chosen.
  const std::string last_line = reply.out.substr(reply.out.rfind('\n') + 1);
  const std::vector<std::string_view> words = split(last_line, ';');
  if (!all_digits(words.front())) return {true, std::nullopt, "sbatch gave no job id, but " + in_quotes(reply.out)};
  return {true, Array{std::string(words.size() > 1 ? words[1] : ""), std::string(words.front())}};
}

std::optional<Client::Statuses> Client::statuses(const std::set<Array>& arrays) const {
  Statuses found;
  for (const auto& [cluster, ids] : ids_by_cluster(arrays)) {
    const ProcessOutput reply =
        call("squeue", on_clusters(cluster, {"--noheader", "--array", "--states=all", "--format=%F %K %T %r",
                                             fmt::format("--jobs={}", fmt::join(ids, ","))}));
    if (!reply.succeeded && !contains(reply.err, "Invalid job id")) return std::nullopt;
    for (const std::string_view line : split(reply.out, '\n')) {
      std::istringstream fields{std::string(line)};
      Array array{cluster};
      std::size_t index = 0;
      Status status;
      if (!(fields >> array.id >> index >> status.state)) continue;
      std::getline(fields >> std::ws, status.reason);
      found[{array, index}] = status;
    }
  }
  return found;
}

std::optional<std::set<Client::Array>> Client::arrays_running(const std::set<std::string>& scripts) const {
  std::set<Array> found;
  if (scripts.empty()) return found;
  // With headers, since they name the clusters.
  const ProcessOutput reply =
      call("squeue",
           on_clusters(clusters_, {"--all", "--states=all", "--format=%F %o", fmt::format("--user={}", getuid())}));
  if (!reply.succeeded) return std::nullopt;
  constexpr std::string_view kHeading = "CLUSTER: ";
  Array array{clusters_};
  for (const std::string_view line : split(reply.out, '\n')) {
    if (line.starts_with(kHeading)) array.cluster = trim(line.substr(kHeading.size()));
    // A line break in the script's path puts its name on a later line than the id.
    if (const std::string_view id = line.substr(0, line.find(' ')); all_digits(id)) array.id = id;
    const auto is_named = [line](const std::string& script) { return contains(line, script); };
    if (std::ranges::any_of(scripts, is_named)) found.insert(array);
  }
  return found;
}

std::vector<std::string> Client::cancel(const std::set<Array>& arrays) const {
  std::vector<std::string> failed;
  for (const auto& [cluster, ids] : ids_by_cluster(arrays)) {
    const std::vector<std::string> arguments = on_clusters(cluster, ids);
    if (!call("scancel", arguments).succeeded) failed.push_back(fmt::format("scancel {}", fmt::join(arguments, " ")));
  }
  return failed;
}

std::optional<std::string> sbatch_option(const std::string& given) {
  const Origin origin{.option = "--slurm " + given};
  const std::string name = given.substr(0, given.find('='));
  if (name.empty() || name.front() == '-' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") != std::string::npos) {
    origin.fail("this is not the long name of an option of sbatch",
                "leave out the dashes, as in --slurm partition=short");
  }
  // sbatch also takes the start of a name.
  for (const std::string_view ours :
       {"array", "chdir", "error", "help", "output", "test-only", "usage", "version", "wait", "wrap"}) {
    if (!ours.starts_with(name)) continue;
    origin.fail(fmt::format("a sweep cannot work with sbatch's --{}", ours), "leave it out");
  }
  // Only the sweep reads what sbatch prints, and it needs the job's id.
  if (name.size() > 1 && std::string_view("quiet").starts_with(name)) return std::nullopt;
  return "--" + given;
}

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
