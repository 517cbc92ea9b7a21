#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "common/csv.h"
#include "common/input_error.h"
#include "common/json.h"
#include "common/scratch_folder.h"
#include "common/text.h"
#include "platform/board/capture.h"
#include "platform/board/decoders.h"
#include "platform/board/ranges.h"
#include "platform/instruments/regulation/poll_table.h"
#include "platform/instruments/regulation/tokens.h"

namespace vp::board {
namespace {

using PublishedPoll = PublishedLog::Poll;

/// Where each field of the published records saturates.
constexpr std::array<std::uint32_t, VP_NUM_COSTS> kSaturation = {511, 511, 127, 127};

/// Such as "[12:00:01.250] " or "2026-01-05T12:00:01Z: ".
std::string without_time_stamp(const std::string& line) {
  constexpr std::size_t kLongestStamp = 48;
  static const std::regex stamp(R"(^(\[[^\]]*\d[^\]]*\]:?|[-\w/ ]*\d:\d\d:\d\d([.,]\d+)?Z?( ?->|:| )) *)");
  std::smatch found;
  const std::string start = line.substr(0, kLongestStamp);
  return std::regex_search(start, found, stamp) ? line.substr(found.length()) : line;
}

/// The count in a footer. `words` is the line as plain_word() gives it.
std::optional<std::uint64_t> entries_in(const std::string& words) {
  static const std::regex footer(R"(end_log_\((\d{1,10})_entr)");
  std::smatch found;
  if (words.find("end_log") == std::string::npos || !std::regex_search(words, found, footer)) return std::nullopt;
  return std::stoull(found[1]);
}

struct Footer {
  std::uint64_t line = 0;
  std::uint64_t entries = 0;
  /// What follows it, up to the next header.
  std::string console{};
  std::uint64_t next_header_line = UINT64_MAX;
};

/// The part of a file from the table's header on.
struct Table {
  std::string console;
  std::uint64_t header_line = 0;
  std::uint64_t unended_line = 0;
  std::vector<Footer> footers;

  bool follows_a_footer(std::uint64_t line) const {
    const auto next = std::ranges::upper_bound(footers, line, {}, &Footer::line);
    return next != footers.begin() && line < std::prev(next)->next_header_line;
  }
};

Table copy_table(const std::string& file, const std::filesystem::path& copy) {
  Table table;
  OutputFile out(copy);
  out.write("\xEF\xBB\xBF");  // So that no noise passes for the signature of another encoding.
  read_terminal_text(file, [&](const TerminalLine& line) {
    const std::string words = plain_word(line.text);
    const auto has = [&words](const char* column) { return words.find(column) != std::string::npos; };
    const bool is_header = has("llc_rd") && (has("token") || has("decision"));
    if (table.header_line == 0 && is_header) table.header_line = line.number;
    if (table.header_line == 0) {
      table.console += line.text + '\n';
      return;
    }
    if (const std::optional<std::uint64_t> entries = entries_in(words)) {
      table.footers.push_back({line.number, *entries});
    } else if (table.follows_a_footer(line.number) && is_header) {
      table.footers.back().next_header_line = line.number;
    } else if (table.follows_a_footer(line.number)) {
      table.footers.back().console += line.text + '\n';
    }
    // Lines after a footer are copied too: they may be the rows of a log that has lost its header.
    std::string text = without_time_stamp(line.text);
    // A quote that noise has left open would swallow the next rows.
    if (std::ranges::count(text, '"') % 2 != 0) std::ranges::replace(text, '"', '?');
    out.write(text + '\n');
    if (!line.is_ended) table.unended_line = line.number;
  });
  out.close();
  return table;
}

PublishedLog read_rows(const std::string& file, const Table& table, const std::filesystem::path& copy) {
  constexpr const char* kHint = "the header is iter,llc_rd,llc_wr,mem_rd,mem_wr,decision,token";
  const std::vector<std::string> columns = {"iter", "llc_rd", "llc_wr", "mem_rd", "mem_wr", "decision", "token"};
  const std::string where = fmt::format("{}:{}", file, table.header_line);
  std::optional<CsvReader> csv;
  std::optional<PollReader> polls;
  try {
    if (!csv.emplace(copy, columns, kHint).has("core")) polls.emplace(*csv, columns, kHint);
  } catch (const InputError& error) {
    throw InputError(error.what(), {.where = where, .hint = kHint});
  }
  if (!polls) {
    throw InputError("this is a regulator.csv, which vp has written, and needs no decoding",
                     {.where = where, .hint = "'vp report DIR' charts it, and 'vp pe-test' replays it"});
  }
  const auto line = [&] { return table.header_line - 1 + csv->line(); };
  PublishedLog log;
  std::vector<std::string> causes;
  for (;;) {
    try {
      const std::optional<LoggedPoll> poll = polls->next();
      if (!poll) break;
      if (std::ranges::max(poll->row.requests) > VP_COUNTER_VALUE_MASK || std::abs(poll->row.level) > INT32_MAX)
        throw InputError("a number is too large for the board to have printed it", {});
      log.polls.push_back({poll->number, poll->row, line(), line() == table.unended_line});
    } catch (const InputError& error) {
      if (table.follows_a_footer(line())) continue;
      if (log.damaged.empty()) causes.push_back(fmt::format("in line {}, {}", line(), error.what()));
      log.damaged.push_back(line());
    }
  }
  if (log.polls.empty()) {
    throw InputError("the table has no whole row",
                     {.where = where, .notes = causes, .hint = "give all that the board printed"});
  }
  return log;
}

/// A part for each footer, and one for the rows after the last. None is without a poll.
std::vector<PublishedLog> split_at_footers(const PublishedLog& all, const std::vector<Footer>& footers) {
  std::vector<PublishedLog> parts(1);
  auto poll = all.polls.begin();
  auto damaged = all.damaged.begin();
  const auto take_up_to = [&](std::uint64_t line) {
    for (; poll != all.polls.end() && poll->line < line; ++poll) parts.back().polls.push_back(*poll);
    for (; damaged != all.damaged.end() && *damaged < line; ++damaged) parts.back().damaged.push_back(*damaged);
  };
  for (const Footer& footer : footers) {
    take_up_to(footer.line);
    parts.back().console += footer.console;
    if (!parts.back().polls.empty()) {
      parts.back().entries = footer.entries;
      parts.emplace_back();
    } else if (footer.entries != 0) {
      parts.back().damaged.push_back(footer.line);  // All that is left of a log.
    }
  }
  take_up_to(UINT64_MAX);
  if (parts.back().polls.empty()) {
    const PublishedLog rest = std::move(parts.back());
    parts.pop_back();
    parts.back().console += rest.console;
    std::ranges::copy(rest.damaged, std::back_inserter(parts.back().damaged));
  }
  return parts;
}

/// Noise in a poll's number shows between its neighbours. Otherwise a number that falls begins another run.
std::vector<PublishedLog> split_into_runs(const PublishedLog& all) {
  std::vector<PublishedLog> runs(1);
  auto damaged = all.damaged.begin();
  for (std::size_t index = 0; index < all.polls.size(); ++index) {
    const PublishedPoll& poll = all.polls[index];
    const std::vector<PublishedPoll>& kept = runs.back().polls;
    const std::uint64_t next =
        index + 1 < all.polls.size() ? all.polls[index + 1].number : all.entries.value_or(UINT64_MAX);
    const bool falls = !kept.empty() && poll.number <= kept.back().number;
    const bool is_stray =
        !kept.empty() && kept.back().number + 1 < next && next != poll.number && (falls || poll.number > next);
    const bool is_repeated = falls && poll.number == kept.back().number;
    for (; damaged != all.damaged.end() && *damaged < poll.line; ++damaged) runs.back().damaged.push_back(*damaged);
    if (is_stray || is_repeated) {
      runs.back().damaged.push_back(poll.line);
    } else {
      (falls ? runs.emplace_back() : runs.back()).polls.push_back(poll);
    }
  }
  runs.back().damaged.insert(runs.back().damaged.end(), damaged, all.damaged.end());
  runs.back().entries = all.entries;
  runs.back().console = all.console;
  return runs;
}

/// The table has no checksum, but each level follows from the one before it.
bool follows(const PublishedPoll& last, const PublishedPoll& poll, const Description& description) {
  const std::int64_t budget = description.budgets.front();
  std::int64_t level = last.row.level + budget;
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) {
    const std::int64_t weight = weights_of(description.regulator)[cost];
    if (poll.row.requests[cost] == kSaturation[cost] && weight != 0) return true;
    level -= poll.row.requests[cost] * weight;
  }
  return poll.row.level == std::min(level, budget * description.regulator.window);
}

}  // namespace

std::vector<PublishedLog> read_published_logs(const std::string& file) {
  const ScratchFolder scratch;
  const std::filesystem::path copy = scratch.path() / "table.csv";
  const Table table = copy_table(file, copy);
  if (table.header_line == 0) return {};
  std::vector<PublishedLog> runs;
  for (const PublishedLog& part : split_at_footers(read_rows(file, table, copy), table.footers)) {
    std::ranges::move(split_into_runs(part), std::back_inserter(runs));
  }
  for (PublishedLog& run : runs) run.lacks_footer = !run.entries && !table.footers.empty();
  runs.front().console.insert(0, table.console);
  return runs;
}

Description describe_published(const std::string& scenario, const std::vector<std::string>& assignments) {
  Overrides overrides{.assignments = {"core0.share=25"}};
  const auto is_setting = [](std::string_view key) {
    return key.starts_with("regulator.") || key.starts_with("core0.share");
  };
  for (const std::string& assignment : assignments) {
    if (!is_setting(assignment)) {
      throw InputError(in_quotes(assignment) + " says nothing about a published log",
                       {.hint = "set only regulator.* and core0.share"});
    }
    overrides.assignments.push_back(assignment);
  }
  const Experiment experiment = resolve({.name = scenario, .runs = {{std::string(kMainRun)}}}, overrides);
  Description description = describe(experiment.scenario, experiment.runs.front());
  Json known;
  const auto all = Json::parse(description.config);
  for (const auto& key : all.items()) {
    if (is_setting(key.key())) known[key.key()] = key.value();
  }
  description.config = known.dump();
  description.scenario_description = "The log of the board's own regulator, for core 0";
  description.counts_requests = true;
  return description;
}

BoardRun decode_published(const std::string& name, const PublishedLog& log, const Description& description,
                          const std::filesystem::path& folder) {
  BoardRun run{.name = name, .description = description, .is_published_log = true};
  PollTable polls(folder / kRegulatorFile);
  OutputFile counters(folder / "counters.csv");
  counters.write("llc_read,llc_write,mem_read,mem_write\n");
  Ranges missing;
  Ranges doubtful;
  std::array<std::uint64_t, VP_NUM_COSTS> totals{};
  const PublishedPoll* last = nullptr;
  for (const PublishedPoll& poll : log.polls) {
    const bool is_next = last != nullptr && last->number + 1 == poll.number;
    const bool is_confirmed = is_next && follows(*last, poll, description);
    if (poll.may_be_cut && !is_confirmed) {
      run.report_loss(fmt::format("the log is cut off in line {}, which is left out", poll.line));
      break;
    }
    if (is_next && !is_confirmed) doubtful.add(poll.number);
    missing.add(last != nullptr ? last->number + 1 : 0, poll.number);
    polls.add(poll.number, (poll.number + 1) * description.regulator.period, 0, poll.row);
    counters.write(fmt::format("{}\n", fmt::join(poll.row.requests, ",")));
    for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) totals[cost] += poll.row.requests[cost];
    run.result.cycles = (poll.number + 1) * description.regulator.period;
    run.result.measured_cycles += description.regulator.period;
    last = &poll;
  }
  polls.close();
  counters.close();
  OutputFile console(folder / "console.txt");
  console.write(log.console);
  console.close();

  run.result.cores.front().whole_run = run.result.cores.front().measured = tally_of(totals);
  add_bandwidths(description.regulator, run.result);
  add_regulation(run, polls, 1);
  if (missing.empty()) polls.add_periods(run.result, 1);
  const std::uint64_t end = last != nullptr ? last->number + 1 : 0;
  missing.add(end, log.entries.value_or(end));
  if (log.entries.value_or(end) < end) {
    run.report_loss(fmt::format("the footer counts {} entries, but the polls go up to {}", *log.entries, end - 1));
  }
  if (log.lacks_footer) run.report_loss("the log is cut off: unlike others in the file, it has no footer");
  Ranges damaged;
  for (const std::uint64_t line : log.damaged) damaged.add(line);
  if (!damaged.empty()) run.report_loss("these lines are no whole rows, and are left out: " + damaged.text());
  if (!missing.empty()) run.report_loss("regulator.csv lacks the polls " + missing.text());
  if (!doubtful.empty()) {
    run.report_loss(
        fmt::format("the levels of the polls {} do not follow from their requests: they are damaged, or the regulator "
                    "had other settings, which --set regulator.KEY=VALUE gives",
                    doubtful.text()));
  }
  return run;
}

}  // namespace vp::board
