#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "common/text.h"
#include "platform/cli/pe_test/test_case.h"
#include "platform/instruments/regulation/poll_table.h"

namespace vp::pe_test {
namespace {

/// By how much a replayed poll may be earlier than the recorded one: the runtime's loop, and the way to the counters.
constexpr Cycle kPollJitter = 64;

void add_recorded(const CsvReader& csv, std::string_view column, Burst burst, const char* hint, TestCase& test) {
  if (burst.count > burst.span.length()) {
    csv.fail(csv.cell(column), fmt::format("{} events do not fit into {} cycles", burst.count, burst.span.length()),
             hint);
  }
  if (board_topology().port(burst.port).is_spu() && burst.event < VP_SPU_READ_RESPONSE) burst.value = kRequestBytes;
  if (burst.count != 0) test.bursts.push_back(burst);
}

void add_requests(const CsvReader& csv, const LoggedPoll& poll, Span span, TestCase& test) {
  const auto add = [&](const char* column, unsigned cost, const EventPort& port, unsigned event, unsigned source) {
    add_recorded(csv, column, {span, poll.row.requests[cost], port.number, event, source},
                 "check the row's cycle and counts", test);
  };
  const EventPort& spu = board_topology().spu_port(poll.core);
  const EventPort& memory = board_topology().port(Topology::kMemoryPort);
  add("llc_rd", VP_LLC_READS, spu, VP_SPU_READ_REQUEST, usual_source(spu));
  add("llc_wr", VP_LLC_WRITES, spu, VP_SPU_WRITE_REQUEST, usual_source(spu));
  add("mem_rd", VP_MEM_READS, memory, VP_SPU_READ_REQUEST, poll.core);
  add("mem_wr", VP_MEM_WRITES, memory, VP_SPU_WRITE_REQUEST, poll.core);
}

/// Columns may overlap, as llc_read does with llc_read_data. These are all that count one event on one port.
struct ColumnGroup {
  std::optional<std::string> total;
  std::map<unsigned, std::string> by_source;
};
using ColumnGroups = std::map<std::pair<unsigned, unsigned>, ColumnGroup>;

ColumnGroups group_columns(const CsvReader& csv, const std::vector<CounterSpec>& counters, TestCase& test) {
  std::vector<std::string> names;
  ColumnGroups groups;
  for (const CounterSpec& spec : counters) {
    const std::string& column = names.emplace_back(plain_word(spec.name));
    if (!csv.has(column)) continue;
    if (spec.operation) {
      test.notices.push_back(fmt::format("the column '{}' is no count of events, and is not replayed", spec.name));
    } else if (spec.source) {
      groups[{spec.port.number, spec.event}].by_source[*spec.source] = column;
    } else {
      groups[{spec.port.number, spec.event}].total = column;
    }
  }
  csv.notice_other_columns(names, "--scenario FILE brings the names of its counters", test.notices);
  return groups;
}

void add_sample(const CsvReader& csv, const ColumnGroup& group, Burst burst, TestCase& test) {
  constexpr const char* kHint = "give --sample the cycles that the run had";
  std::uint64_t with_source = 0;
  for (const auto& [source, column] : group.by_source) {
    burst.source = source;
    burst.count = csv.required_number(column, kLastCycle);
    with_source += burst.count;
    add_recorded(csv, column, burst, kHint, test);
  }
  if (!group.total) return;
  // The rest came from a source that has no column.
  const unsigned usual = usual_source(board_topology().port(burst.port));
  burst.source = group.by_source.contains(usual) ? 0 : usual;
  while (group.by_source.contains(burst.source)) ++burst.source;
  burst.count = std::max(csv.required_number(*group.total, kLastCycle), with_source) - with_source;
  add_recorded(csv, *group.total, burst, kHint, test);
}

}  // namespace

TestCase read_regulator_log(CsvReader& csv, ClockRatio pe_clock) {
  PollReader log(csv, {"cycle", "core", "llc_rd", "llc_wr", "mem_rd", "mem_wr", "decision"}, "give the whole file");
  TestCase test;
  std::array<Cycle, VP_BOARD_CORES> polls{};
  std::array<bool, VP_BOARD_CORES> commanded{};
  while (const std::optional<LoggedPoll> logged = log.next()) {
    const unsigned core = logged->core;
    if (core >= VP_BOARD_CORES)
      csv.fail(csv.cell("core"), "vp pe-test has only cores 0 to 3", "record a run of four cores, with no dma.share");
    const Cycle poll = csv.required_number("cycle", kLastCycle);
    if (poll <= polls[core]) {
      csv.fail(csv.cell("cycle"), fmt::format("core {} has been at cycle {} already", core, polls[core]),
               "sort the rows by cycle, with one for each core and poll");
    }
    const Cycle gap = poll - std::exchange(polls[core], poll);
    const Cycle early = poll - std::min(std::max(kPollJitter, pe_clock.to_soc(kPollJitter)), gap / 4);
    // The poll before may read its counters well after it began, so these events keep to the second half of the gap.
    add_requests(csv, *logged, {early - gap / 2, early}, test);
    const Span answer = {early, early + gap - 1};
    if (const auto decision = logged->row.decision; decision != VP_DECISION_NONE) {
      test.decisions.push_back(
          {csv.where(), answer, core, decision == VP_DECISION_HALT ? Command::kHalt : Command::kResume});
      commanded[core] = true;
    }
    // A core makes requests while it starts. If they put it in debt and it was not halted, it had no handler yet.
    if (!commanded[core] && csv.cell("token").starts_with('-')) test.ready_from[core] = poll + gap / 2;
    test.last_cycle = std::max(test.last_cycle, answer.to);
  }
  if (test.last_cycle == 0) csv.fail_file("the recording has no rows", "record a longer run");
  return test;
}

TestCase read_samples(CsvReader& csv, const std::vector<CounterSpec>& counters, Cycle sample_cycles) {
  TestCase test;
  test.checks_decisions = false;
  const ColumnGroups groups = group_columns(csv, counters, test);
  if (sample_cycles == 0) {
    csv.fail_file("sampled counters do not say how many cycles a row stands for",
                  "add --sample CYCLES, as the run had it");
  }
  Cycle from = 0;
  for (; csv.next_row(); from += sample_cycles) {
    if (sample_cycles - 1 > kLastCycle - std::min(from, kLastCycle)) {
      csv.fail({}, "the row goes beyond the limit of " + with_commas(kLastCycle) + " cycles", "check --sample");
    }
    for (const auto& [key, group] : groups) {
      add_sample(csv, group, {.span = {from, from + sample_cycles - 1}, .port = key.first, .event = key.second}, test);
    }
  }
  if (from == 0) csv.fail_file("the recording has no rows", "record a longer run");
  test.last_cycle = from - 1;
  return test;
}

}  // namespace vp::pe_test
