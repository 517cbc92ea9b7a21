#include "platform/cli/pe_test/recordings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "common/text.h"

namespace vp::pe_test {
namespace {

/// By how much a replayed poll may be earlier than the recorded one: the runtime's loop, and the way to the counters.
constexpr Cycle kPollJitter = 64;

void add_recorded(const CsvReader& sheet, std::string_view column, Burst burst, const char* hint, TestCase& test) {
  if (burst.count > burst.span.length()) {
    sheet.fail(sheet.cell(column), fmt::format("{} events do not fit into {} cycles", burst.count, burst.span.length()),
               hint);
  }
  if (board_topology().port(burst.port).is_spu() && burst.event < VP_SPU_READ_RESPONSE) burst.value = kRequestBytes;
  if (burst.count != 0) test.bursts.push_back(burst);
}

void add_requests(const CsvReader& sheet, unsigned core, Span span, TestCase& test) {
  const auto add = [&](const char* column, const EventPort& port, unsigned event, unsigned source) {
    add_recorded(sheet, column, {span, sheet.required_number(column, kLastCycle), port.number, event, source},
                 "check the row's cycle and counts", test);
  };
  const EventPort& spu = board_topology().spu_port(core);
  const EventPort& memory = board_topology().port(Topology::kMemoryPort);
  add("llc_rd", spu, VP_SPU_READ_REQUEST, usual_source(spu));
  add("llc_wr", spu, VP_SPU_WRITE_REQUEST, usual_source(spu));
  add("mem_rd", memory, VP_SPU_READ_REQUEST, core);
  add("mem_wr", memory, VP_SPU_WRITE_REQUEST, core);
}

std::optional<Command> recorded_command(const CsvReader& sheet) {
  const std::string_view text = sheet.cell("decision");
  if (lower_case(text) == "h") return Command::kHalt;
  if (lower_case(text) == "r") return Command::kResume;
  if (text.empty() || text == "-") return std::nullopt;
  sheet.fail(text, "unknown decision " + in_quotes(text), "use H, R or -");
}

/// Columns may overlap, as llc_read does with llc_read_data. These are all that count one event on one port.
struct ColumnGroup {
  std::optional<std::string> total;
  std::map<unsigned, std::string> by_source;
};
using ColumnGroups = std::map<std::pair<unsigned, unsigned>, ColumnGroup>;

ColumnGroups group_columns(const CsvReader& sheet, const std::vector<CounterSpec>& counters, TestCase& test) {
  std::vector<std::string> names;
  ColumnGroups groups;
  for (const CounterSpec& spec : counters) {
    const std::string& column = names.emplace_back(plain_word(spec.name));
    if (!sheet.has(column)) continue;
    if (spec.operation) {
      test.notices.push_back(fmt::format("the column '{}' is no count of events, and is not replayed", spec.name));
    } else if (spec.source) {
      groups[{spec.port.number, spec.event}].by_source[*spec.source] = column;
    } else {
      groups[{spec.port.number, spec.event}].total = column;
    }
  }
  sheet.notice_other_columns(names, "--scenario FILE brings the names of its counters", test.notices);
  return groups;
}

void add_sample(const CsvReader& sheet, const ColumnGroup& group, Burst burst, TestCase& test) {
  constexpr const char* kHint = "give --sample the cycles that the run had";
  std::uint64_t with_source = 0;
  for (const auto& [source, column] : group.by_source) {
    burst.source = source;
    burst.count = sheet.required_number(column, kLastCycle);
    with_source += burst.count;
    add_recorded(sheet, column, burst, kHint, test);
  }
  if (!group.total) return;
  // The rest came from a source that has no column.
  const unsigned usual = usual_source(board_topology().port(burst.port));
  burst.source = group.by_source.contains(usual) ? 0 : usual;
  while (group.by_source.contains(burst.source)) ++burst.source;
  burst.count = std::max(sheet.required_number(*group.total, kLastCycle), with_source) - with_source;
  add_recorded(sheet, *group.total, burst, kHint, test);
}

}  // namespace

const std::vector<std::string>& regulator_log_columns() {
  static const std::vector<std::string> columns = {"cycle", "core", "llc_rd", "llc_wr", "mem_rd", "mem_wr", "decision"};
  return columns;
}

TestCase read_regulator_log(CsvReader& sheet, ClockRatio pe_clock) {
  for (const std::string& column : regulator_log_columns()) {
    if (!sheet.has(column)) sheet.fail({}, fmt::format("the column '{}' is missing", column), "give the whole file");
  }
  TestCase test;
  std::array<Cycle, VP_NUM_CORES> polls{};
  std::array<bool, VP_NUM_CORES> commanded{};
  while (sheet.next_row()) {
    const auto core = static_cast<unsigned>(sheet.required_number("core", VP_NUM_CORES - 1));
    const Cycle poll = sheet.required_number("cycle", kLastCycle);
    if (poll <= polls[core]) {
      sheet.fail(sheet.cell("cycle"), fmt::format("core {} has been at cycle {} already", core, polls[core]),
                 "sort the rows by cycle, with one for each core and poll");
    }
    const Cycle gap = poll - std::exchange(polls[core], poll);
    const Cycle early = poll - std::min(std::max(kPollJitter, pe_clock.to_soc(kPollJitter)), gap / 4);
    // The poll before may read its counters well after it began, so these events keep to the second half of the gap.
    add_requests(sheet, core, {early - gap / 2, early}, test);
    const Span answer = {early, early + gap - 1};
    if (const auto command = recorded_command(sheet)) {
      test.decisions.push_back({sheet.where(), answer, core, command});
      commanded[core] = true;
    }
    // A core makes requests while it starts. If they put it in debt and it was not halted, it had no handler yet.
    if (!commanded[core] && sheet.cell("token").starts_with('-')) test.ready_from[core] = poll + gap / 2;
    test.last_cycle = std::max(test.last_cycle, answer.to);
  }
  if (test.last_cycle == 0) sheet.fail_file("the recording has no rows", "record a longer run");
  return test;
}

TestCase read_samples(CsvReader& sheet, const std::vector<CounterSpec>& counters, Cycle sample_cycles) {
  TestCase test;
  test.checks_decisions = false;
  const ColumnGroups groups = group_columns(sheet, counters, test);
  if (sample_cycles == 0) {
    sheet.fail_file("sampled counters do not say how many cycles a row stands for",
                    "add --sample CYCLES, as the run had it");
  }
  Cycle from = 0;
  for (; sheet.next_row(); from += sample_cycles) {
    if (sample_cycles - 1 > kLastCycle - std::min(from, kLastCycle)) {
      sheet.fail({}, "the row goes beyond the limit of " + with_commas(kLastCycle) + " cycles", "check --sample");
    }
    for (const auto& [key, group] : groups) {
      add_sample(sheet, group, {.span = {from, from + sample_cycles - 1}, .port = key.first, .event = key.second},
                 test);
    }
  }
  if (from == 0) sheet.fail_file("the recording has no rows", "record a longer run");
  test.last_cycle = from - 1;
  return test;
}

}  // namespace vp::pe_test
