#include "platform/report/page/logged_polls.h"

#include <fmt/core.h>

#include <deque>

#include "common/csv_reader.h"
#include "common/input_error.h"
#include "common/text.h"
#include "platform/report/page/field.h"

namespace vp::page {
namespace {

using Poll = LoggedCore::Poll;

constexpr std::uint64_t kLargestCell = std::uint64_t{1} << 53;
constexpr std::size_t kCloseUpPolls = 41;
constexpr std::array kRequestColumns = {"llc_rd", "llc_wr", "mem_rd", "mem_wr"};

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

double level_in(const CsvReader& sheet) {
  const std::string_view text = sheet.cell("token");
  if (!text.starts_with('-')) return static_cast<double>(sheet.required_number("token", kLargestCell));
  return -static_cast<double>(sheet.to_number(text.substr(1), "token", kLargestCell));
}

bool halted_after(const CsvReader& sheet, bool before) {
  const std::string decision = lower_case(sheet.cell("decision"));
  if (decision == "h" || decision == "r") return decision == "h";
  if (decision.empty() || decision == "-") return before;
  sheet.fail(sheet.cell("decision"), "unknown decision " + in_quotes(sheet.cell("decision")), kWriteAgain);
}

double cost_in(const CsvReader& sheet, const std::array<double, 4>& costs) {
  double cycles = 0;
  for (std::size_t kind = 0; kind < costs.size(); ++kind) {
    cycles += costs[kind] * static_cast<double>(sheet.required_number(kRequestColumns[kind], kLargestCell));
  }
  return cycles;
}

LoggedPolls read_rows(CsvReader& sheet, const LoggedPolls::Settings& settings) {
  for (const char* column : {"decision", "token"}) {
    if (!sheet.has(column)) sheet.fail({}, fmt::format("the column '{}' is missing", column), kWriteAgain);
  }
  const bool has_cycles = sheet.has("cycle");
  const bool has_cores = sheet.has("core");
  const auto step = static_cast<Cycle>(std::clamp(settings.period.value_or(1), 1.0, 0x1p32));
  LoggedPolls log{.in_cycles = has_cycles || settings.period, .cores = {}};
  std::array<CloseUp, VP_NUM_CORES> close_ups;
  while (sheet.next_row()) {
    const std::size_t index = has_cores ? sheet.required_number("core", VP_NUM_CORES - 1) : 0;
    LoggedCore& core = log.cores[index];
    const Poll last = close_ups[index].last();
    const Cycle time = has_cycles ? sheet.required_number("cycle", kLargestCell) : last.time + step;
    if (time < last.time) {
      sheet.fail(sheet.cell("cycle"), fmt::format("core {} has been at cycle {} already", index, last.time),
                 kWriteAgain);
    }
    if (core.polls++ != 0) core.level.add(last.time, time, last.level);
    core.halted.add(last.time, time, last.halted ? 100 : 0);
    if (settings.costs && log.in_cycles) {
      core.bandwidth.add(last.time, time,
                         100 * cost_in(sheet, *settings.costs) / static_cast<double>(time - last.time));
    }
    close_ups[index].add({time, level_in(sheet), halted_after(sheet, last.halted)});
  }
  for (std::size_t index = 0; index < VP_NUM_CORES; ++index) {
    LoggedCore& core = log.cores[index];
    if (core.polls == 0) continue;
    // The last level may be the lowest.
    const Poll last = close_ups[index].last();
    core.level.add(last.time, last.time + 1, last.level);
    core.halted.add(last.time, last.time + 1, last.halted ? 100 : 0);
    core.close_up = close_ups[index].kept();
  }
  return log;
}

}  // namespace

LoggedPolls read_logged_polls(const std::filesystem::path& file, const LoggedPolls::Settings& settings) {
  try {
    CsvReader sheet(file, {"iter", "cycle", "core", "decision", "token"});
    return read_rows(sheet, settings);
  } catch (const InputError& error) {
    InputError::Details details = error.details();
    details.hint = kWriteAgain;  // A sheet's own hints are for scripts that people write.
    throw InputError(error.what(), details);
  }
}

}  // namespace vp::page
