#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "common/input_error.h"
#include "platform/instruments/regulation/poll_table.h"
#include "platform/report/field.h"
#include "platform/report/page/results_folder.h"

namespace vp::page {
namespace {

using Poll = LoggedCore::Poll;

constexpr std::size_t kCloseUpPolls = 41;

/// Keeps the polls around the lowest level so far.
class CloseUp {
 public:
  void add(const Poll& poll) {
    recent_.push_back(poll);
    if (recent_.size() > kCloseUpPolls) recent_.pop_front();
    if (poll.level < lowest_) {
      lowest_ = poll.level;
      polls_to_keep_ = kCloseUpPolls / 2 + 1;
    }
    if (polls_to_keep_ == 0 && kept_.size() == kCloseUpPolls) return;
    polls_to_keep_ -= polls_to_keep_ != 0 ? 1 : 0;
    kept_.assign(recent_.begin(), recent_.end());
  }

  Poll last() const { return recent_.empty() ? Poll{} : recent_.back(); }
  const std::vector<Poll>& kept() const { return kept_; }

 private:
  std::deque<Poll> recent_;
  std::vector<Poll> kept_;
  double lowest_ = std::numeric_limits<double>::infinity();
  std::size_t polls_to_keep_ = 0;
};

}  // namespace

LoggedPolls read_logged_polls(const std::filesystem::path& file, const LoggedPolls::Settings& settings) try {
  CsvReader csv(file, poll_columns(), kWriteAgain);
  const bool has_cycles = csv.has("cycle");
  const bool has_costs = settings.costs && (has_cycles || settings.period);
  std::vector<std::string> needed = {"decision", "token"};
  std::ranges::copy_if(std::array{"cycle", "core"}, std::back_inserter(needed),
                       [&](auto name) { return csv.has(name); });
  if (has_costs) needed.insert(needed.end(), {"llc_rd", "llc_wr", "mem_rd", "mem_wr"});
  PollReader polls(csv, needed, kWriteAgain);
  const auto step = static_cast<Cycle>(std::clamp(settings.period.value_or(1), 1.0, 0x1p32));
  LoggedPolls log{.in_cycles = has_cycles || settings.period, .cores = {}};
  std::array<CloseUp, VP_MAX_CORES + 1> close_ups;
  while (const std::optional<LoggedPoll> poll = polls.next()) {
    LoggedCore& core = log.cores[poll->core];
    const Poll last = close_ups[poll->core].last();
    const Cycle time = has_cycles ? poll->cycle : last.time + step;
    if (time < last.time) {
      csv.fail(csv.cell("cycle"), fmt::format("core {} has been at cycle {} already", poll->core, last.time),
               kWriteAgain);
    }
    if (core.polls++ != 0) core.level.add(last.time, time, last.level);
    core.halted.add(last.time, time, last.halted ? 100 : 0);
    const PollRow& row = poll->row;
    if (has_costs) {
      const double cost = std::inner_product(row.requests.begin(), row.requests.end(), settings.costs->begin(), 0.0);
      core.bandwidth.add(last.time, time, 100 * cost / static_cast<double>(time - last.time));
    }
    const bool halted = row.decision == VP_DECISION_NONE ? last.halted : row.decision == VP_DECISION_HALT;
    close_ups[poll->core].add({time, static_cast<double>(row.level), halted});
  }
  for (std::size_t index = 0; index < close_ups.size(); ++index) {
    LoggedCore& core = log.cores[index];
    if (core.polls == 0) continue;
    // The last level may be the lowest.
    const Poll last = close_ups[index].last();
    core.level.add(last.time, last.time + 1, last.level);
    core.halted.add(last.time, last.time + 1, last.halted ? 100 : 0);
    core.close_up = close_ups[index].kept();
  }
  return log;
} catch (const InputError& error) {
  InputError::Details details = error.details();
  details.hint = kWriteAgain;  // The reader's own hints are for scripts that people write.
  throw InputError(error.what(), details);
}

}  // namespace vp::page
