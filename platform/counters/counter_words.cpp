#include "platform/counters/counter_words.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/scan.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp {
namespace {

using Word = CounterWords::Word;

class WordReader {
 public:
  explicit WordReader(const CounterWords& words) : words_(words) {}

  CounterSpec read(const Topology& topology) const {
    check_name();
    Vocabulary ports;
    for (const EventPort& port : topology.ports()) ports.emplace_back(port.name, port.number);
    CounterSpec spec{.name = words_.name.text, .port = topology.port(choose("port", ports))};
    spec.event = choose("event", spec.port.events);
    if (has("source")) spec.source = choose("source", spec.port.sources);

    const unsigned opcode = has("operation") ? choose("operation", operation_words()) : kPlainCount;
    if (opcode == kPlainCount) {
      refuse_any({"shift", "lower", "upper"}, "the counter has no operation");
    } else {
      if (spec.is_evu()) refuse_any({"operation"}, "an EVU's events carry no value");
      spec.operation = operation(opcode, !spec.port.is_spu() ? 16 : spec.event >= VP_SPU_READ_RESPONSE ? 15 : 14);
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
    const unsigned value = parse_whole_text<unsigned>(text).value_or(most + 1);
    if (value > most) {
      origin.fail(fmt::format("{} cannot be {}", field, in_quotes(text)), "use " + range,
                  {"the APMU's limits have 4 bits; 'shift' scales the value down to them"});
    }
    return value;
  }

  // On an SPU's port, a response's value is its latency and a request's its bytes. On any other it is the whole info.
  CounterSpec::Operation operation(unsigned opcode, unsigned last_bit) const {
    constexpr unsigned kMostLimit = 15;
    CounterSpec::Operation result{.opcode = opcode, .last_bit = last_bit};
    if (has("shift")) result.first_bit = number("shift", result.last_bit);
    const bool compares = opcode > VP_OP_KEEP_MIN;
    const bool ranges = takes_range(opcode);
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

CounterSpec counter_from(const CounterWords& words, const Topology& topology) {
  return WordReader(words).read(topology);
}

}  // namespace vp
