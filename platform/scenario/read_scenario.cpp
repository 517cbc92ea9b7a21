// Turns a TOML file into a Scenario. Only this file sees toml++.

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/suggest.h"
#include "common/text.h"
#include "common/text_file.h"
#include "platform/scenario/nesting.h"
#include "platform/scenario/scenario.h"

namespace vp {
namespace {

constexpr std::int64_t kFormat = 1;
constexpr std::size_t kLongestRunName = 64;

const std::vector<std::string>& top_level_names() {
  static const std::vector<std::string> names = {"format", "description", "baseline", "runs", "expect", "variation"};
  return names;
}

bool contains(const std::vector<std::string>& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

struct Entry {
  const toml::key* key;
  const toml::node* node;
};

// toml++ keeps a table sorted by name.
std::vector<Entry> in_file_order(const toml::table& table) {
  std::vector<Entry> entries;
  for (const auto& [key, node] : table) entries.push_back({&key, &node});
  std::sort(entries.begin(), entries.end(),
            [](const Entry& a, const Entry& b) { return a.key->source().begin < b.key->source().begin; });
  return entries;
}

std::optional<Value> value_of(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* text = node.as_string()) return text->get();
  if (!node.is_array()) return std::nullopt;
  Ways ways;
  for (const toml::node& item : *node.as_array()) {
    const std::optional<unsigned> way = item.is_integer() ? item.value<unsigned>() : std::nullopt;
    if (!way) return std::nullopt;
    ways.push_back(*way);
  }
  return ways;
}

std::string describe(const toml::node& node) {
  constexpr std::size_t kLongestShown = 60;
  if (const std::optional<Value> value = value_of(node)) return printable(to_toml(*value), kLongestShown);
  if (node.is_array()) return "this list";
  return node.is_table() ? "a table" : "a date or a time";
}

// A run's name becomes a folder's, and a part of dotted keys and paths.
bool is_run_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestRunName && name.front() != '-' &&
         lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
}

const char* syntax_hint(std::string_view cause, std::string_view line) {
  const auto has = [](std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; };
  if (has(cause, "utf-8")) return "save the file as UTF-8";
  if (has(cause, "escape sequence")) return "write paths with / between folders";
  // Text copied from a web page or a word processor.
  if (has(line, "\u00A0")) return "the line has a no-break space: replace it with a plain one";
  if (has(line, "\u201C") || has(line, "\u2018")) return "replace the curly quotes with straight ones";
  if (line.starts_with("```")) return "remove the Markdown fence";
  return "write key = value, each key once, with strings in quotes and numbers as in 1_000 or 0.5";
}

class ScenarioReader {
 public:
  explicit ScenarioReader(const std::filesystem::path& path)
      : file_(std::make_shared<SourceFile>(SourceFile{path.string(), read_text_file(path)})),
        scenario_{.name = path.stem().string()} {}

  Scenario read() {
    const toml::table root = parse();
    check_format(root);
    for (const Entry& entry : in_file_order(root)) {
      if (contains(top_level_names(), entry.key->str())) continue;
      check_table_name(entry);
      read_settings("", entry, scenario_.base);
    }
    if (const toml::node* node = root.get("description")) scenario_.description = text(*node, "description");
    if (const toml::node* node = root.get("runs")) read_runs(*node);
    if (scenario_.runs.empty()) scenario_.runs.push_back({std::string(kMainRun)});
    const toml::node* baseline = root.get("baseline");
    scenario_.baseline = baseline != nullptr ? run_name(*baseline, "baseline") : scenario_.runs.front().name;
    for (const toml::table* table : tables(root, "expect", {"name", "value", "min", "max"})) {
      scenario_.expectations.push_back(read_expectation(*table));
    }
    for (const toml::table* table : tables(root, "variation", {"name", "run", "over", "published_percent"})) {
      scenario_.variations.push_back(read_variation(*table));
    }
    return std::move(scenario_);
  }

 private:
  template <typename Located>
  Origin at(const Located& located) const {
    const toml::source_region& region = located.source();
    const bool one_line = region.end.line == region.begin.line && region.end.column > region.begin.column;
    return {.file = file_,
            .line = region.begin.line,
            .column = region.begin.column,
            .length = one_line ? region.end.column - region.begin.column : 1};
  }

  toml::table parse() const {
    check_nesting(file_);
    try {
      return toml::parse(file_->text);
    } catch (const toml::parse_error& error) {
      const std::string cause(error.description());
      const Origin origin = at(error);
      origin.fail("invalid TOML: " + cause, syntax_hint(cause, origin.line_text()));
    }
  }

  void check_format(const toml::table& root) const {
    const toml::node* format = root.get("format");
    if (format == nullptr) {
      Origin{.file = file_, .line = 1}.fail("the scenario does not state its format",
                                            fmt::format("begin the file with: format = {}", kFormat));
    }
    if (format->value_exact<std::int64_t>() != kFormat) {
      at(*format).fail("this version cannot read format " + describe(*format),
                       fmt::format("write format = {}", kFormat));
    }
  }

  std::string text(const toml::node& node, std::string_view name) const {
    if (!node.is_string())
      at(node).fail(fmt::format("{} cannot be {}", name, describe(node)), "use a string in quotes");
    return node.as_string()->get();
  }

  std::string run_name(const toml::node& node, std::string_view name) const {
    std::string run = text(node, name);
    scenario_.require_run(run, at(node));
    return run;
  }

  std::optional<double> number(const toml::table& table, std::string_view name) const {
    const toml::node* node = table.get(name);
    if (node == nullptr) return std::nullopt;
    if (const auto* integer = node->as_integer()) return static_cast<double>(integer->get());
    if (const auto* real = node->as_floating_point(); real != nullptr && std::isfinite(real->get())) return real->get();
    at(*node).fail(fmt::format("{} cannot be {}", name, describe(*node)), "use a finite number, without quotes");
  }

  const toml::node& required(const toml::table& table, std::string_view name, std::string_view example) const {
    const toml::node* node = table.get(name);
    if (node == nullptr) {
      at(table).fail(fmt::format("'{}' is missing", name),
                     fmt::format("add a line such as {} = \"{}\"", name, example));
    }
    return *node;
  }

  // The tables of [[name]], which may hold only `fields`.
  std::vector<const toml::table*> tables(const toml::table& root, std::string_view name,
                                         const std::vector<std::string>& fields) const {
    std::vector<const toml::table*> found;
    const toml::node* node = root.get(name);
    if (node == nullptr || (node->is_array() && node->as_array()->empty())) return found;
    if (!node->is_array_of_tables()) {
      at(*node).fail(fmt::format("'{}' must be a list of tables", name),
                     fmt::format("begin each with [[{}]], in double brackets", name));
    }
    for (const toml::node& item : *node->as_array()) {
      found.push_back(item.as_table());
      for (const Entry& entry : in_file_order(*item.as_table())) {
        if (contains(fields, entry.key->str())) continue;
        at(*entry.key)
            .fail(fmt::format("unknown key {} in [[{}]]", in_quotes(entry.key->str()), name),
                  did_you_mean(entry.key->str(), fields), {"its keys are " + name_list(fields)});
      }
    }
    return found;
  }

  // [run.solo] or [[expects]] is a slip in the table's name, whatever keys follow.
  void check_table_name(const Entry& entry) const {
    const std::string_view name = entry.key->str();
    const std::vector<std::string> lists = {"runs", "expect", "variation"};
    if (!entry.node->is_table() && !entry.node->is_array_of_tables()) return;
    std::vector<std::string> names = lists;
    for (const Key& key : all_keys()) names.push_back(key.name.substr(0, key.name.find('.')));
    if (entry.node->is_array_of_tables() ? contains(names, name) : !contains(lists, nearest(name, names))) return;
    at(*entry.key).fail("unknown key " + in_quotes(name), did_you_mean(name, lists));
  }

  void read_settings(const std::string& prefix, const Entry& entry, std::vector<Setting>& settings) const {
    const std::string name = prefix + std::string(entry.key->str());
    const toml::table* table = entry.node->as_table();
    if (table != nullptr && find_key(name) == nullptr && (!table->empty() || is_key_group(name))) {
      for (const Entry& inner : in_file_order(*table)) read_settings(name + '.', inner, settings);
      return;
    }
    const bool in_base = &settings == &scenario_.base;
    if (!in_base && contains(top_level_names(), name)) {
      at(*entry.key).fail(fmt::format("a run cannot set '{}'", name), "move it above the first [table] header");
    }
    const Key& key = require_key(name, at(*entry.key), in_base ? top_level_names() : std::vector<std::string>{});
    if (std::any_of(settings.begin(), settings.end(), [&key](const Setting& other) { return other.key == &key; })) {
      at(*entry.key).fail(name + " is set twice", "remove one of the two");
    }
    const Origin origin = at(*entry.node);
    const std::optional<Value> written = value_of(*entry.node);
    if (!written) key.domain.refuse(name, describe(*entry.node), origin);
    settings.push_back({&key, key.domain.check(name, *written, origin), origin});
  }

  void read_runs(const toml::node& runs) {
    constexpr const char* kHowToWrite = "begin each run with a header such as [runs.solo]";
    if (!runs.is_table()) at(runs).fail("'runs' must hold a table for each run", kHowToWrite);
    std::set<std::string> folders;
    for (const auto& [key, node] : in_file_order(*runs.as_table())) {
      RunSpec run{std::string(key->str())};
      if (!is_run_name(run.name)) {
        at(*key).fail(in_quotes(run.name) + " cannot be the name of a run",
                      fmt::format("use up to {} letters, digits, '_' and '-', with no '-' in front", kLongestRunName),
                      {"the name is also that of the run's folder"});
      }
      if (!folders.insert(lower_case(run.name)).second) {
        at(*key).fail(fmt::format("run '{}' differs from another only in letter case", run.name), "rename one of them",
                      {"on some file systems the two would share a folder"});
      }
      if (!node->is_table()) at(*node).fail(fmt::format("run '{}' must be a table", run.name), kHowToWrite);
      for (const Entry& entry : in_file_order(*node->as_table())) read_settings("", entry, run.overrides);
      scenario_.runs.push_back(std::move(run));
    }
  }

  Metric read_metric(std::string_view written, const Origin& origin) const {
    written = trim(written);
    const std::size_t dot = written.find('.');
    if (dot == std::string_view::npos) {
      origin.fail(in_quotes(written) + " does not name a run and one of its results",
                  fmt::format("write RUN.RESULT, such as {}.measured_cycles", scenario_.baseline));
    }
    scenario_.require_run(written.substr(0, dot), origin);
    return {std::string(written.substr(0, dot)), std::string(written.substr(dot + 1))};
  }

  Expectation read_expectation(const toml::table& table) const {
    const toml::node& value = required(table, "value", scenario_.runs.back().name + ".slowdown");
    const std::string written = text(value, "value");
    const Origin origin = at(value);
    const std::vector<std::string_view> terms = split(written, '/');
    if (terms.size() > 2) origin.fail("a value can have only one '/'", "write RUN.RESULT or RUN.RESULT / RUN.RESULT");

    const toml::node* name = table.get("name");
    Expectation expectation{.name = name != nullptr ? text(*name, "name") : written,
                            .value = read_metric(terms.front(), origin),
                            .min = number(table, "min"),
                            .max = number(table, "max"),
                            .origin = origin};
    if (terms.size() == 2) expectation.divisor = read_metric(terms.back(), origin);
    if (!expectation.min && !expectation.max) at(table).fail("the expectation has no bound", "add min, max or both");
    if (expectation.min && expectation.max && *expectation.min > *expectation.max) {
      at(*table.get("min")).fail("min is above max, so the expectation can never hold", "swap the two");
    }
    return expectation;
  }

  Variation read_variation(const toml::table& table) const {
    const std::string run = run_name(required(table, "run", scenario_.runs.back().name), "run");
    const toml::node* name = table.get("name");
    const toml::node* over = table.get("over");
    return {.name = name != nullptr ? text(*name, "name") : run,
            .run = run,
            .over = over != nullptr ? run_name(*over, "over") : scenario_.baseline,
            .published_percent = number(table, "published_percent")};
  }

  std::shared_ptr<const SourceFile> file_;
  Scenario scenario_;
};

}  // namespace

Scenario read_scenario(const std::filesystem::path& file) { return ScenarioReader(file).read(); }

}  // namespace vp
