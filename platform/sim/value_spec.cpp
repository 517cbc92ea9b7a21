#include "platform/sim/value_spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>

#include "common/scan.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/sim/run_config.h"

namespace vp {
namespace {

// What the text would be in TOML, except that a string needs no quotes.
Value parse_scalar(std::string_view text) {
  std::string word = lower_case(text);
  if (word == "true" || word == "false") return word == "true";
  std::erase(word, '_');
  if (word.starts_with('+')) word.erase(0, 1);
  const auto integer = word.starts_with("0x") ? parse_whole_text<std::int64_t>(word.substr(2), 16)
                                              : parse_whole_text<std::int64_t>(word);
  if (integer) return *integer;
  if (const auto number = parse_whole_text<double>(word)) return *number;
  return std::string(text);
}

std::string_view without_quotes(std::string_view text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

std::optional<Value> as_integer(const ValueSpec& domain, const Value& written) {
  std::int64_t integer = 0;
  if (const auto* exact = std::get_if<std::int64_t>(&written)) {
    integer = *exact;
  } else if (const auto* number = std::get_if<double>(&written);
             number != nullptr && std::trunc(*number) == *number && std::abs(*number) < 0x1p63) {
    integer = static_cast<std::int64_t>(*number);  // Such as 60e6.
  } else {
    return std::nullopt;
  }
  if (integer < domain.min || integer > domain.max || integer % domain.step != 0) return std::nullopt;
  if (domain.type == Type::kPowerOfTwo && !std::has_single_bit(static_cast<std::uint64_t>(integer)))
    return std::nullopt;
  return integer;
}

std::optional<Value> as_positive_number(const ValueSpec& domain, const Value& written) {
  double number = 0;
  if (const auto* integer = std::get_if<std::int64_t>(&written)) number = static_cast<double>(*integer);
  if (const auto* exact = std::get_if<double>(&written)) number = *exact;
  if (number > 0 && number <= static_cast<double>(domain.max)) return number;
  return std::nullopt;
}

// "all", "12-15", "0-3, 8" or "[0, 1]". A lone "4" could be a way or a number of ways, so it is refused.
std::optional<Ways> parse_ways(std::string_view text) {
  text = trim(text);
  if (lower_case(text) == "all") return Ways{};
  if (text.starts_with('[') && text.ends_with(']')) {
    text = trim(text.substr(1, text.size() - 2));
    if (text.empty()) return Ways{};
  } else if (text.find_first_of(",-") == std::string_view::npos) {
    return std::nullopt;
  }
  Ways ways;
  for (const std::string_view range : split(text, ',')) {
    const std::vector<std::string_view> ends = split(range, '-');
    const auto first = parse_whole_text<unsigned>(trim(ends.front()));
    const auto last = parse_whole_text<unsigned>(trim(ends.back()));
    if (ends.size() > 2 || !first || !last || *first > *last || *last >= kMaxWays) return std::nullopt;
    for (unsigned way = *first; way <= *last; ++way) ways.push_back(way);
  }
  return ways;
}

std::optional<Value> as_ways(const Value& written) {
  std::optional<Ways> ways;
  if (const auto* list = std::get_if<Ways>(&written)) ways = *list;
  if (const auto* text = std::get_if<std::string>(&written)) ways = parse_ways(*text);
  if (!ways) return std::nullopt;
  std::sort(ways->begin(), ways->end());
  ways->erase(std::unique(ways->begin(), ways->end()), ways->end());
  if (!ways->empty() && ways->back() >= kMaxWays) return std::nullopt;
  return *ways;
}

std::optional<Value> as_name_or_path(const ValueSpec& domain, const Value& written, const Origin& origin) {
  const auto* text = std::get_if<std::string>(&written);
  if (text == nullptr || text->empty() || text->find('\0') != std::string::npos) return std::nullopt;
  for (const std::string& name : domain.built_in_names()) {
    if (lower_case(*text) == name) return name;
  }
  if (!origin.file) return *text;
  return (std::filesystem::path(origin.file->path).parent_path() / *text).string();
}

/// Cuts at `separators` outside quotes, which it drops. "[a, b]" is a list with commas.
Texts split_list(std::string_view text, std::string_view separators) {
  text = trim(text);
  if (text.starts_with('[') && text.ends_with(']')) {
    text = text.substr(1, text.size() - 2);
    separators = ",";
  }
  Texts items;
  char quote = '\0';
  for (std::size_t index = 0, first = 0; index <= text.size(); ++index) {
    const bool at_end = index == text.size();
    if (!at_end && (text[index] == '"' || text[index] == '\'') && (quote == '\0' || quote == text[index]))
      quote = quote == '\0' ? text[index] : '\0';
    if (!at_end && (quote != '\0' || separators.find(text[index]) == std::string_view::npos)) continue;
    const std::string_view item = trim(text.substr(first, index - first));
    if (!item.empty()) items.emplace_back(without_quotes(item));
    first = index + 1;
  }
  return items;
}

std::optional<Value> as_texts(const ValueSpec& domain, const Value& written, const Origin& origin) {
  Texts items;
  if (const auto* list = std::get_if<Texts>(&written)) {
    items = *list;
  } else if (const auto* text = std::get_if<std::string>(&written)) {
    items = split_list(*text, domain.type == Type::kTexts ? " \t" : ",");
  } else if (written != Value(Ways{})) {
    return std::nullopt;
  }
  if (domain.type == Type::kTexts) return items;
  for (std::string& item : items) {
    const std::optional<Value> path =
        as_name_or_path({domain.type == Type::kComponents ? Type::kFirmware : Type::kPaths}, item, origin);
    if (!path || *path == Value(std::string(kNoFirmware))) return std::nullopt;
    item = std::get<std::string>(*path);
  }
  return items;
}

// A command has spaces and quotes of its own, so a text is one command unless it is a list of quoted ones.
std::optional<Value> as_commands(const Value& written) {
  if (written == Value(Ways{})) return Texts{};
  const auto* text = std::get_if<std::string>(&written);
  if (text == nullptr) return std::holds_alternative<Texts>(written) ? std::optional(written) : std::nullopt;
  const auto list = nlohmann::json::parse(*text, nullptr, /*allow_exceptions=*/false);
  if (list.is_array() && std::ranges::all_of(list, &nlohmann::json::is_string)) return list.get<Texts>();
  if (text->starts_with("['") && text->ends_with("']")) return split_list(*text, ",");
  return text->empty() ? Texts{} : Texts{*text};
}

// A negative number stands for its 32 bits.
std::optional<Value> as_words(const Value& written) {
  constexpr ValueSpec kWord =
      integers(std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::uint32_t>::max());
  if (const auto* list = std::get_if<Ways>(&written)) return list->empty() ? std::nullopt : std::optional(written);
  std::vector<Value> items = {written};
  if (const auto* text = std::get_if<std::string>(&written); text != nullptr && text->starts_with('[')) {
    items.clear();
    for (const std::string& item : split_list(*text, ",")) items.push_back(parse_scalar(item));
  }
  Ways words;
  for (const Value& item : items) {
    const auto* flag = std::get_if<bool>(&item);
    const std::optional<Value> word = flag != nullptr ? Value(std::int64_t{*flag}) : as_integer(kWord, item);
    if (!word) return std::nullopt;
    words.push_back(static_cast<std::uint32_t>(std::get<std::int64_t>(*word)));
  }
  return words.empty() ? std::nullopt : std::optional<Value>(words);
}

std::optional<Value> as_choice(const ValueSpec& domain, const Value& written) {
  const auto* text = std::get_if<std::string>(&written);
  const std::string word = text != nullptr ? lower_case(*text) : to_toml(written);
  return std::ranges::count(domain.choices, word) != 0 ? std::optional<Value>(word) : std::nullopt;
}

std::optional<Value> convert(const ValueSpec& domain, const Value& written, const Origin& origin) {
  switch (domain.type) {
    case Type::kBoolean:
      return std::holds_alternative<bool>(written) ? std::optional(written) : std::nullopt;
    case Type::kInteger:
    case Type::kPowerOfTwo:
      return as_integer(domain, written);
    case Type::kPositiveNumber:
      return as_positive_number(domain, written);
    case Type::kWays:
      return as_ways(written);
    case Type::kProgram:
    case Type::kFirmware:
      return as_name_or_path(domain, written, origin);
    case Type::kImage:
    case Type::kRawImage:
    case Type::kLibrary:
    case Type::kFile:
      return written == Value(std::string()) ? written : as_name_or_path(domain, written, origin);
    case Type::kChoice:
      return as_choice(domain, written);
    case Type::kCommands:
      return as_commands(written);
    case Type::kSymbol:
    case Type::kText:
      return std::holds_alternative<std::string>(written) ? std::optional(written) : std::nullopt;
    case Type::kTexts:
    case Type::kPaths:
    case Type::kComponents:
      return as_texts(domain, written, origin);
    case Type::kWords:
      return as_words(written);
  }
  return std::nullopt;
}

std::string describe_range(const ValueSpec& domain) {
  const std::string min = with_commas(static_cast<std::uint64_t>(domain.min));
  if (domain.max == std::numeric_limits<std::int64_t>::max()) return fmt::format("from {} to 2^63 - 1", min);
  return fmt::format("from {} to {}", min, with_commas(static_cast<std::uint64_t>(domain.max)));
}

}  // namespace

std::string ValueSpec::describe() const {
  switch (type) {
    case Type::kBoolean:
      return "true or false";
    case Type::kInteger:
      return (step == 1 ? "an integer " : fmt::format("a multiple of {} ", step)) + describe_range(*this);
    case Type::kPowerOfTwo:
      return "a power of two " + describe_range(*this);
    case Type::kPositiveNumber:
      return fmt::format("a number above 0 and up to {}", max);
    case Type::kWays:
      return fmt::format(R"(a list of ways from 0 to {}, such as [0, 1], "12-15" or "all")", kMaxWays - 1);
    case Type::kProgram:
      return name_list(built_in_names()) + ", or the path of an ELF or source file";
    case Type::kFirmware:
      return name_list(built_in_names()) + ", or the path of an ELF or .c file";
    case Type::kImage:
      return "the path of a PGM file";
    case Type::kRawImage:
      return "the path of a raw image";
    case Type::kLibrary:
      return "the path of a shared library";
    case Type::kFile:
      return "the path of a file";
    case Type::kText:
      return "a string";
    case Type::kCommands:
      return "a command, or a list of them";
    case Type::kChoice:
      return fmt::format("one of {}", fmt::join(choices, ", "));
    case Type::kSymbol:
      return "a symbol's name";
    case Type::kTexts:
      return "a list of strings, or words in one";
    case Type::kPaths:
      return "a list of paths";
    case Type::kComponents:
      return "a list of built-in firmware and .c files";
    case Type::kWords:
      return "a 32-bit integer, or a list of them such as [1, 2]";
  }
  return {};
}

std::vector<std::string> ValueSpec::built_in_names() const {
  if (type == Type::kProgram) return built_in_programs();
  if (type == Type::kFirmware) return built_in_firmware();
  return {};
}

Value ValueSpec::check(std::string_view name, const Value& written, const Origin& origin) const {
  if (const std::optional<Value> value = convert(*this, written, origin)) return *value;
  const auto* text = std::get_if<std::string>(&written);
  if (text != nullptr && origin.file && convert(*this, parse_scalar(*text), origin)) {
    origin.fail(fmt::format("{} cannot be the string {}", name, to_toml(written)), "remove the quotes");
  }
  refuse(name, to_toml(written), origin);
}

Value ValueSpec::parse(std::string_view name, std::string_view text, const Origin& origin) const {
  const bool is_list =
      type == Type::kTexts || type == Type::kPaths || type == Type::kComponents || type == Type::kCommands;
  if (!is_list) text = without_quotes(trim(text));
  const bool takes_text = is_list || type == Type::kWays || type == Type::kProgram || type == Type::kFirmware ||
                          type == Type::kImage || type == Type::kRawImage || type == Type::kLibrary ||
                          type == Type::kSymbol || type == Type::kFile || type == Type::kText;
  return check(name, takes_text ? Value(std::string(text)) : parse_scalar(text), origin);
}

void ValueSpec::refuse(std::string_view name, std::string_view found, const Origin& origin) const {
  constexpr std::size_t kLongestShown = 60;
  origin.fail(fmt::format("{} cannot be {}", name, printable(found, kLongestShown)), "use " + describe());
}

std::string to_toml(const Value& value) {
  struct Spelling {
    std::string operator()(bool flag) const { return flag ? "true" : "false"; }
    std::string operator()(std::int64_t integer) const { return std::to_string(integer); }
    std::string operator()(double number) const { return fmt::format("{}", number); }
    std::string operator()(const std::string& text) const { return '"' + text + '"'; }
    std::string operator()(const Ways& ways) const { return fmt::format("[{}]", fmt::join(ways, ", ")); }
    std::string operator()(const Texts& texts) const {
      return texts.empty() ? "[]" : fmt::format(R"(["{}"])", fmt::join(texts, R"(", ")"));
    }
  };
  return std::visit(Spelling{}, value);
}

}  // namespace vp
