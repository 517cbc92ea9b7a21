// Turns a TOML file into a Scenario.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/suggest.h"
#include "common/text.h"
#include "platform/scenario/scenario.h"
#include "platform/scenario/settings_file.h"

namespace vp {
namespace {

constexpr std::size_t kLongestRunName = 64;

const std::vector<std::string>& top_level_names() {
  static const std::vector<std::string> names = {"format",    "description", "baseline", "runs",    "expect",
                                                 "variation", "breakdown",   "counters", "validate"};
  return names;
}

// A run's name becomes a folder's, and a part of dotted keys and paths.
bool is_run_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestRunName && name.front() != '-' &&
         lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
}

class ScenarioReader : SettingsFile {
 public:
  explicit ScenarioReader(const std::filesystem::path& path)
      : SettingsFile(path, top_level_names()), scenario_{.name = path.stem().string()} {}

  Scenario read() {
    const toml::table root = parse();
    check_format(root, "scenario");
    load_plugins(root);
    for (const Entry& entry : in_file_order(root)) {
      if (is_own(entry)) continue;
      check_table_name(entry);
      read_settings(entry, "", scenario_.base);
    }
    if (const toml::node* node = root.get("description")) scenario_.description = text(*node, "description");
    if (const toml::node* node = root.get("runs")) read_runs(*node);
    if (scenario_.runs.empty()) scenario_.runs.push_back({std::string(kMainRun)});
    const toml::node* baseline = root.get("baseline");
    scenario_.baseline = baseline != nullptr ? run_name(*baseline, "baseline") : scenario_.runs.front().name;
    for (const toml::table* table :
         tables(root, "expect", {"name", "value", "min", "max", "reference", "tolerance_percent", "basis"})) {
      scenario_.expectations.push_back(read_expectation(*table));
    }
    for (const toml::table* table :
         tables(root, "variation", {"name", "run", "over", "published_percent", "published_for"})) {
      scenario_.variations.push_back(read_variation(*table));
    }
    for (const toml::table* table : tables(root, "breakdown", {"name", "runs", "over"})) {
      scenario_.breakdowns.push_back(read_breakdown(*table));
    }
    if (const toml::node* node = root.get("counters")) read_counters(*node);
    for (const toml::table* table : tables(root, "validate", {"model", "features", "runs", "map"})) {
      scenario_.validations.push_back(read_validation(*table));
    }
    return std::move(scenario_);
  }

 private:
  std::string run_name(const toml::node& node, std::string_view name) const {
    std::string run = text(node, name);
    scenario_.require_run(run, at(node));
    return run;
  }

  // [run.solo] or [[expects]] is a slip in the table's name, whatever keys follow.
  void check_table_name(const Entry& entry) const {
    const std::string_view name = entry.key->str();
    const std::vector<std::string> lists = {"runs", "expect", "variation", "breakdown", "counters", "validate"};
    if (!entry.node->is_table() && !entry.node->is_array_of_tables()) return;
    if (name == "axis" || name == "search")
      at(*entry.key).fail("this is a sweep, not a scenario", "run it with: vp sweep FILE");
    std::vector<std::string> names = lists;
    names.insert(names.end(), {"params", "plugins"});
    for (const Key& key : all_keys()) names.push_back(key.name.substr(0, key.name.find('.')));
    if (entry.node->is_array_of_tables() ? contains(names, name) : !contains(lists, nearest(name, names))) return;
    at(*entry.key).fail("unknown key " + in_quotes(name), did_you_mean(name, lists));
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
      for (const Entry& entry : in_file_order(*node->as_table())) read_settings(entry, "a run", run.overrides);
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
    std::string_view dividend = trim(terms.front());
    const bool has_brackets = dividend.starts_with('(') && dividend.ends_with(')');
    if (contains(dividend, " - ") && terms.size() == 2 && !has_brackets)
      origin.fail("a difference that is divided needs brackets", "write (RUN.RESULT - RUN.RESULT) / RUN.RESULT");
    if (has_brackets) dividend = dividend.substr(1, dividend.size() - 2);
    const std::size_t minus = dividend.find(" - ");

    const toml::node* name = table.get("name");
    Expectation expectation{.name = name != nullptr ? text(*name, "name") : written,
                            .value = read_metric(dividend.substr(0, minus), origin),
                            .min = number(table, "min"),
                            .max = number(table, "max"),
                            .origin = origin};
    if (minus != std::string_view::npos) expectation.subtrahend = read_metric(dividend.substr(minus + 2), origin);
    if (terms.size() == 2) expectation.divisor = read_metric(terms.back(), origin);
    read_reference(table, expectation);
    if (!expectation.min && !expectation.max && !expectation.reference) {
      at(table).fail("the expectation has no bound", "add min, max or both, or a reference");
    }
    if (expectation.min && expectation.max && *expectation.min > *expectation.max) {
      at(*table.get("min")).fail("min is above max, so the expectation can never hold", "swap the two");
    }
    return expectation;
  }

  void read_reference(const toml::table& table, Expectation& expectation) const {
    const std::optional<double> reference = expectation.reference = number(table, "reference");
    const std::optional<double> tolerance = expectation.tolerance_percent = number(table, "tolerance_percent");
    if (reference == 0) {
      at(*table.get("reference")).fail("an error in percent of 0 has no meaning", "use min and max instead");
    }
    if (reference && (expectation.min || expectation.max)) {
      at(*table.get("reference"))
          .fail("the expectation has both a reference and min or max", "bound a reference with tolerance_percent");
    }
    if (tolerance) {
      const Origin origin = at(*table.get("tolerance_percent"));
      if (*tolerance < 0) origin.fail("the tolerance is negative", "it applies in both directions, so drop the sign");
      if (!reference) origin.fail("the tolerance has no reference", "add a line such as reference = 35");
    }
    if (reference && tolerance) {
      const double margin = std::abs(*reference) * *tolerance / 100;
      expectation.min = *reference - margin;
      expectation.max = *reference + margin;
    }
    if (!reference && !table.contains("basis")) return;
    const toml::node& basis = required(table, "basis", kBases.front());
    expectation.basis = text(basis, "basis");
    if (std::ranges::count(kBases, expectation.basis) == 0) {
      at(basis).fail("basis cannot be " + in_quotes(expectation.basis), R"(write "measured" or "derived")");
    }
  }

  Breakdown read_breakdown(const toml::table& table) const {
    const Origin origin = at(required(table, "runs", scenario_.runs.back().name));
    const std::vector<std::string> runs = texts(table, "runs");
    if (runs.empty()) origin.fail("the breakdown has no run", "name the runs in which the victim is delayed");
    for (const std::string& run : runs) {
      scenario_.require_run(run, origin);
      if (std::ranges::count(runs, run) > 1)
        origin.fail(fmt::format("run '{}' is named twice", run), "remove one of the two");
    }
    const toml::node* name = table.get("name");
    const toml::node* over = table.get("over");
    const std::string base = over != nullptr ? run_name(*over, "over") : scenario_.baseline;
    return {.name = name != nullptr ? text(*name, "name") : "Compared with " + base, .runs = runs, .over = base};
  }

  Variation read_variation(const toml::table& table) const {
    const std::string run = run_name(required(table, "run", scenario_.runs.back().name), "run");
    const toml::node* name = table.get("name");
    const toml::node* over = table.get("over");
    const toml::node* published_for = table.get("published_for");
    return {.name = name != nullptr ? text(*name, "name") : run,
            .run = run,
            .over = over != nullptr ? run_name(*over, "over") : scenario_.baseline,
            .published_percent = number(table, "published_percent"),
            .published_for = published_for != nullptr ? text(*published_for, "published_for") : ""};
  }

  void read_counters(const toml::node& counters) {
    constexpr const char* kHowToWrite = R"(under [counters], write NAME = { port = "spu0", event = "read_request" })";
    if (!counters.is_table()) at(counters).fail("'counters' must hold a table for each counter", kHowToWrite);
    std::set<std::string> columns;
    for (const auto& [key, node] : in_file_order(*counters.as_table())) {
      CounterWords words{{std::string(key->str()), at(*key)}};
      if (!node->is_table())
        at(*node).fail(fmt::format("the counter {} must be a table", in_quotes(key->str())), kHowToWrite);
      if (!columns.insert(lower_case(key->str())).second) {
        at(*key).fail(in_quotes(key->str()) + " differs from another counter only in letter case",
                      "rename one of them");
      }
      check_fields(*node->as_table(), "a counter", counter_fields());
      for (const auto& [field, value] : in_file_order(*node->as_table())) {
        words.fields[std::string(field->str())] = {value->is_string() ? text(*value, field->str()) : describe(*value),
                                                   at(*value)};
      }
      scenario_.counters.push_back(std::move(words));
    }
  }

  Validation read_validation(const toml::table& table) const {
    const toml::node& model = required(table, "model", "memory_path");
    Validation validation{text(model, "model"), texts(table, "features"), texts(table, "runs"), texts(table, "map"),
                          at(model)};
    const std::filesystem::path path = validation.model;
    if (path.has_extension() || path.has_parent_path())
      validation.model = std::filesystem::path(file()->path).parent_path() / path;
    for (const std::string& run : validation.runs) scenario_.require_run(run, at(*table.get("runs")));
    return validation;
  }

  Scenario scenario_;
};

}  // namespace

Scenario read_scenario(const std::filesystem::path& file) { return ScenarioReader(file).read(); }

}  // namespace vp
