#include "platform/counters/counter_words.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "common/suggest.h"
#include "common/text.h"
#include "platform/soc/port_names.h"

namespace vp {
namespace {

using Vocabulary = std::vector<std::pair<std::string, unsigned>>;
using Word = CounterWords::Word;

Vocabulary ports() {
  Vocabulary words;
  for (const char* name : kPortNames) words.emplace_back(name, words.size() + 1);
  return words;
}

Vocabulary sources_of(unsigned port) {
  if (port < VP_PORT_CORE_SPU0) return {{"user", 0}, {"supervisor", 1}, {"machine", 3}};
  if (port != VP_PORT_MEMORY_SPU) return {{"fetch", 0}, {"data", 1}};
  Vocabulary words;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) words.emplace_back("core" + std::to_string(core), core);
  words.emplace_back("pe", VP_NUM_CORES);
  return words;
}

Vocabulary spu_events() {
  return {{"read_request", VP_SPU_READ_REQUEST},
          {"write_request", VP_SPU_WRITE_REQUEST},
          {"read_response", VP_SPU_READ_RESPONSE},
          {"write_response", VP_SPU_WRITE_RESPONSE}};
}

Vocabulary evu_events() {
  return {{"icache_miss", VP_EVU_ICACHE_MISS},
          {"dcache_miss", VP_EVU_DCACHE_MISS},
          {"itlb_miss", VP_EVU_ITLB_MISS},
          {"dtlb_miss", VP_EVU_DTLB_MISS},
          {"load", VP_EVU_LOAD},
          {"store", VP_EVU_STORE},
          {"trap", VP_EVU_TRAP},
          {"trap_return", VP_EVU_TRAP_RETURN},
          {"branch", VP_EVU_BRANCH},
          {"mispredict", VP_EVU_MISPREDICT},
          {"branch_exception", VP_EVU_BRANCH_EXCEPTION},
          {"call", VP_EVU_CALL},
          {"return", VP_EVU_RETURN},
          {"scoreboard_full", VP_EVU_SCOREBOARD_FULL},
          {"fetch_empty", VP_EVU_FETCH_EMPTY},
          {"icache_request", VP_EVU_ICACHE_REQUEST},
          {"dcache_request", VP_EVU_DCACHE_REQUEST},
          {"dcache_eviction", VP_EVU_DCACHE_EVICTION},
          {"tlb_flush", VP_EVU_TLB_FLUSH},
          {"integer", VP_EVU_INTEGER},
          {"float", VP_EVU_FLOAT},
          {"issue_stall", VP_EVU_ISSUE_STALL},
          {"milestone", VP_EVU_MILESTONE},
          {"walk", VP_EVU_WALK},
          {"walk_read", VP_EVU_WALK_READ},
          {"walk_4k", VP_EVU_WALK_4K},
          {"walk_2m", VP_EVU_WALK_2M},
          {"walk_1g", VP_EVU_WALK_1G},
          {"walk_fault", VP_EVU_WALK_FAULT}};
}

constexpr unsigned kPlainCount = ~0U;

Vocabulary operations() {
  return {{"count", kPlainCount},
          {"add", VP_OP_ADD},
          {"keep_max", VP_OP_KEEP_MAX},
          {"keep_min", VP_OP_KEEP_MIN},
          {"count_eq", VP_OP_INCR_CMP_EQ},
          {"count_ne", VP_OP_INCR_CMP_NEQ},
          {"count_lt", VP_OP_INCR_CMP_LT},
          {"count_gt", VP_OP_INCR_CMP_GT},
          {"count_le", VP_OP_INCR_CMP_LTE},
          {"count_ge", VP_OP_INCR_CMP_GTE},
          {"count_in", VP_OP_INCR_IN_RANGE},
          {"count_not_in", VP_OP_INCR_NOT_IN_RANGE},
          {"add_eq", VP_OP_ADD_CMP_EQ},
          {"add_ne", VP_OP_ADD_CMP_NEQ},
          {"add_lt", VP_OP_ADD_CMP_LT},
          {"add_gt", VP_OP_ADD_CMP_GT},
          {"add_le", VP_OP_ADD_CMP_LTE},
          {"add_ge", VP_OP_ADD_CMP_GTE},
          {"add_in", VP_OP_ADD_IN_RANGE},
          {"add_not_in", VP_OP_ADD_NOT_IN_RANGE}};
}

class WordReader {
 public:
  explicit WordReader(const CounterWords& words) : words_(words) {}

  CounterSpec read() const {
    check_name();
    CounterSpec spec{.name = words_.name.text, .port = choose("port", ports())};
    spec.event = choose("event", spec.is_evu() ? evu_events() : spu_events());
    if (has("source")) spec.source = choose("source", sources_of(spec.port));

    const unsigned opcode = has("operation") ? choose("operation", operations()) : kPlainCount;
    if (opcode == kPlainCount) {
      refuse_any({"shift", "lower", "upper"}, "the counter has no operation");
    } else {
      if (spec.is_evu()) refuse_any({"operation"}, "an EVU's events carry no value");
      spec.operation = operation(opcode, spec.event >= VP_SPU_READ_RESPONSE);
    }
    return spec;
  }

 private:
  bool has(const char* field) const { return words_.fields.contains(field); }

  const Word& required(const char* field, const std::string& values) const {
    if (!has(field)) {
      words_.name.origin.fail(fmt::format("the counter {} needs '{}'", in_quotes(words_.name.text), field),
                              fmt::format("add {} = ..., which takes {}", field, values));
    }
    return words_.fields.at(field);
  }

  void refuse_any(const std::vector<const char*>& fields, const char* reason) const {
    for (const char* field : fields) {
      if (has(field))
        words_.fields.at(field).origin.fail(fmt::format("'{}' means nothing here: {}", field, reason), "remove it");
    }
  }

  // A name heads a column of counters.csv, and must be one that a model can use.
  void check_name() const {
    const std::string name = lower_case(words_.name.text);
    if (!name.empty() && name.find_first_of("0123456789.") != 0 &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") == std::string::npos) {
      return;
    }
    words_.name.origin.fail(in_quotes(words_.name.text) + " cannot be the name of a counter",
                            "use letters, digits, '_' and '.', with a letter or '_' in front");
  }

  unsigned choose(const char* field, const Vocabulary& vocabulary) const {
    std::vector<std::string> names;
    for (const auto& entry : vocabulary) names.push_back(entry.first);
    const Word& word = required(field, name_list(names));
    const auto found = std::ranges::find(names, lower_case(word.text));
    if (found == names.end()) {
      word.origin.fail(fmt::format("unknown {} {}", field, in_quotes(word.text)), did_you_mean(word.text, names),
                       {"here it takes " + name_list(names)});
    }
    return vocabulary[found - names.begin()].second;
  }

  unsigned number(const char* field, unsigned most) const {
    const std::string range = fmt::format("an integer from 0 to {}", most);
    const auto& [text, origin] = required(field, range);
    unsigned value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value > most) {
      origin.fail(fmt::format("{} cannot be {}", field, in_quotes(text)), "use " + range,
                  {"the APMU's limits have 4 bits; 'shift' scales the value down to them"});
    }
    return value;
  }

  // A response's value is its latency, and a request's its bytes.
  CounterSpec::Operation operation(unsigned opcode, bool response) const {
    constexpr unsigned kMostLimit = 15;
    CounterSpec::Operation result{.opcode = opcode, .last_bit = response ? 15U : 14U};
    if (has("shift")) result.first_bit = number("shift", result.last_bit);
    const bool compares = opcode > VP_OP_KEEP_MIN;
    const bool ranges =
        opcode == VP_OP_INCR_IN_RANGE || opcode == VP_OP_INCR_NOT_IN_RANGE || opcode >= VP_OP_ADD_IN_RANGE;
    if (!compares) refuse_any({"lower"}, "the operation compares nothing");
    if (!ranges) refuse_any({"upper"}, "the operation has no range");
    if (compares) result.lower = number("lower", kMostLimit);
    if (ranges) result.upper = number("upper", kMostLimit);
    return result;
  }

  const CounterWords& words_;
};

}  // namespace

const std::vector<std::string>& counter_fields() {
  static const std::vector<std::string> fields = {"port", "source", "event", "operation", "shift", "lower", "upper"};
  return fields;
}

CounterSpec counter_from(const CounterWords& words) { return WordReader(words).read(); }

}  // namespace vp
