#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <regex>

#include "common/suggest.h"
#include "common/text.h"
#include "platform/cli/pe_test/test_case.h"
#include "platform/counters/counter_words.h"

namespace vp::pe_test {
namespace {

class ScriptReader {
 public:
  ScriptReader(CsvReader& csv, const std::vector<std::string>& metrics, TestCase& test)
      : csv_(csv), metrics_(metrics), test_(test) {}

  void read(Cycle tail) {
    csv_.notice_other_columns(script_columns(), "remarks go under 'note'", test_.notices);
    bool empty = true;
    while (csv_.next_row()) {
      const auto filled = [this](const char* column) { return !csv_.cell(column).empty(); };
      if (filled("expect")) {
        refuse_any({"port", "source", "event", "count", "value"}, "in a row that expects something");
        read_check();
      } else if (std::ranges::any_of(std::array{"from", "to", "port", "source", "event", "count", "value"}, filled)) {
        read_burst();
      } else {
        continue;
      }
      empty = false;
    }
    if (empty) csv_.fail_file("the script has no events and no checks", "add rows below the header");
    if (end_ && *end_ < latest_) {
      throw InputError(fmt::format("cycle {} is after the test's end, cycle {}", latest_, *end_),
                       {.where = latest_where_, .hint = "move the end, or this row"});
    }
    test_.last_cycle = end_.value_or(std::max(test_.last_cycle, latest_ + tail));
  }

 private:
  void refuse_any(const std::vector<const char*>& columns, const char* place) const {
    for (const char* column : columns) {
      if (csv_.cell(column).empty()) continue;
      csv_.fail(csv_.cell(column), fmt::format("'{}' means nothing {}", column, place),
                "empty the cell; a row is either events or one check");
    }
  }

  void reach(Cycle cycle) {
    if (cycle <= latest_) return;
    latest_ = cycle;
    latest_where_ = csv_.where();
  }

  Span checked(Span span) {
    if (span.to < span.from) {
      csv_.fail(csv_.cell("to"), fmt::format("the span ends at {}, before it begins at {}", span.to, span.from),
                "'to' is a cycle, not a length: make it at least 'from'");
    }
    reach(span.to);
    return span;
  }

  CounterSpec read_words() const {
    CounterWords words{.name = {"row", {}}};
    for (const char* column : {"port", "event", "source"}) {
      if (!csv_.cell(column).empty()) words.fields[column] = {plain_word(csv_.cell(column)), {}};
    }
    if (!words.fields.contains("port") || !words.fields.contains("event")) {
      csv_.fail({}, "the row needs a port and an event, or else something under 'expect'",
                "name them as for a scenario's counter, such as spu1 and read_request");
    }
    try {
      return counter_from(words, board_topology());
    } catch (const InputError& error) {
      csv_.fail({}, error.what(), error.details().hint, error.details().notes);
    }
  }

  std::uint32_t read_value(const CounterSpec& spec) const {
    if (spec.is_evu()) {
      if (spec.event != VP_EVU_MILESTONE) refuse_any({"value"}, "for this event");
      return csv_.number("value", VP_EVU_NUM_MILESTONES - 1).value_or(0);
    }
    return spec.event >= VP_SPU_READ_RESPONSE ? csv_.number("value", 0xFFFF).value_or(0)
                                              : csv_.number("value", 0x7FFF).value_or(kRequestBytes);
  }

  void read_burst() {
    const CounterSpec spec = read_words();
    if (spec.port.name == Topology::kMemoryPort && !spec.source) {
      csv_.fail(csv_.cell("port"), "an event of the port 'memory' needs a source",
                "name the core that caused it, such as core1, in a column 'source'");
    }
    const std::uint64_t count = csv_.number("count", kLastCycle).value_or(1);
    const Cycle from = csv_.required_number("from", kLastCycle);
    const Span span = checked({from, csv_.number("to", kLastCycle).value_or(from + std::max<Cycle>(count, 1) - 1)});
    if (count > span.length()) {
      csv_.fail(csv_.cell("count"), fmt::format("{} events do not fit into {} cycles", count, span.length()),
                "a port carries one per cycle: lengthen the span");
    }
    test_.bursts.push_back({.span = span,
                            .count = count,
                            .port = spec.port.number,
                            .event = spec.event,
                            .source = spec.source.value_or(usual_source(spec.port)),
                            .value = read_value(spec)});
  }

  void read_check() {
    static const std::regex decision(R"((halt|resume|any)\s+(?:core\s*)?(\d+))", std::regex::icase);
    static const std::regex metric(R"((?:metrics\.)?([\w\[\]]+)\s*(<=|>=|==|=|<|>)\s*(.+))", std::regex::icase);
    constexpr std::size_t kLongest = 256;  // std::regex recurses for each character.
    const std::string_view text = csv_.cell("expect");
    std::cmatch parts;
    const auto matches = [&](const std::regex& form) {
      return text.size() <= kLongest && std::regex_match(text.data(), text.data() + text.size(), parts, form);
    };
    const auto part = [&](std::size_t index) { return std::string_view(parts[index].first, parts[index].second); };
    if (matches(decision)) return read_decision(lower_case(part(1)), part(2));
    if (matches(metric)) return read_metric(part(1), part(2), part(3));
    if (lower_case(text) != "end") {
      csv_.fail(text, "cannot expect " + in_quotes(text),
                "write 'halt core1', 'resume core1', 'any core1', 'end', or a metric's bound such as 'halts >= 1'");
    }
    if (end_) csv_.fail(text, "the test has an end already", "remove one of them");
    end_ = one_cycle();
    if (!end_) csv_.fail(text, "the end needs a cycle", "put it under 'to'");
  }

  std::optional<Cycle> one_cycle() const {
    const std::optional<Cycle> from = csv_.number("from", kLastCycle);
    const std::optional<Cycle> to = csv_.number("to", kLastCycle);
    if (from && to && from != to) csv_.fail(csv_.cell("from"), "this takes one cycle, not a span", "empty 'from'");
    return to ? to : from;
  }

  void read_decision(const std::string& word, std::string_view core) {
    DecisionCheck check{.where = csv_.where(),
                        .span = {csv_.number("from", kLastCycle).value_or(0), kNever},
                        .core = static_cast<unsigned>(csv_.to_number(core, "core", VP_BOARD_CORES - 1))};
    if (word != "any") check.command = word == "halt" ? Command::kHalt : Command::kResume;
    if (check.command || !csv_.cell("to").empty()) {
      check.span = checked({check.span.from, csv_.required_number("to", kLastCycle)});
    }
    test_.decisions.push_back(check);
  }

  void read_metric(std::string_view name, std::string_view relation, std::string_view bound) {
    auto declared = std::ranges::find(metrics_, name);
    if (declared == metrics_.end()) declared = std::ranges::find(metrics_, lower_case(name), lower_case);
    if (declared == metrics_.end()) {
      csv_.fail(name, "the firmware declares no metric " + in_quotes(name),
                metrics_.empty() ? "declare it with VP_METRIC" : did_you_mean(name, metrics_));
    }
    const std::optional<Cycle> cycle = one_cycle();
    reach(cycle.value_or(0));
    test_.metrics.push_back({.where = csv_.where(),
                             .cycle = cycle,
                             .metric = *declared,
                             .relation = std::string(relation),
                             .bound = static_cast<std::uint32_t>(csv_.to_number(bound, name, UINT32_MAX))});
  }

  CsvReader& csv_;
  const std::vector<std::string>& metrics_;
  TestCase& test_;
  std::optional<Cycle> end_;
  Cycle latest_ = 0;
  std::string latest_where_;
};

}  // namespace

const std::vector<std::string>& script_columns() {
  static const std::vector<std::string> columns = {"from",  "to",    "port",   "source", "event",
                                                   "count", "value", "expect", "note"};
  return columns;
}

void read_script(CsvReader& csv, const std::vector<std::string>& metrics, Cycle tail, TestCase& test) {
  ScriptReader(csv, metrics, test).read(tail);
}

}  // namespace vp::pe_test
