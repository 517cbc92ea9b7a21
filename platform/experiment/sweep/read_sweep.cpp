// Turns a TOML file into a Sweep.

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "platform/experiment/sweep/read_axes.h"
#include "platform/scenario/scenario.h"

namespace vp::sweep {
namespace {

class SweepReader : SettingsFile {
 public:
  explicit SweepReader(const std::filesystem::path& path)
      : SettingsFile(path, {"format", "description", "scenario", "timeout_seconds", "columns", "baseline", "axis",
                            "plot", "expect", "search"}),
        sweep_{.name = path.stem().string()} {}

  Sweep read() {
    const toml::table root = parse();
    check_format(root, "sweep");
    read_base(root);
    if (const toml::node* node = root.get("description")) sweep_.description = text(*node, "description");
    sweep_.timeout_seconds = number(root, "timeout_seconds").value_or(sweep_.timeout_seconds);
    if (sweep_.timeout_seconds < 0) at(*root.get("timeout_seconds")).fail("the timeout is negative", "use 0 for none");
    for (const std::string& name : texts(root, "columns")) sweep_.columns.push_back({name, at(*root.get("columns"))});
    sweep_.axes = read_axes(*this, root);
    if (const toml::node* node = root.get("baseline")) read_baseline(*node);
    if (const toml::node* node = root.get("search")) read_search(*node);
    for (const toml::table* table :
         tables(root, "plot", {"title", "x", "series", "y", "where", "log_x", "lines", "published"})) {
      sweep_.plots.push_back(read_plot(*table));
    }
    for (const toml::table* table : tables(root, "expect", {"name", "value", "min", "max", "where"})) {
      sweep_.expectations.push_back(read_bounds(*table));
    }
    return std::move(sweep_);
  }

 private:
  void read_base(const toml::table& root) {
    load_plugins(root);
    if (const toml::node* node = root.get("scenario")) sweep_.base = read_scenario(scenario_file(*node)).base;
    std::vector<Setting> own;
    for (const Entry& entry : in_file_order(root)) {
      const std::string_view name = entry.key->str();
      if (name == "runs") {
        at(*entry.key)
            .fail("a sweep has axes, not runs",
                  R"(run a scenario with --scenario; a sweep can start from its keys with scenario = "FILE")");
      }
      if (name == "axes") at(*entry.key).fail("unknown key 'axes'", "begin each axis with [[axis]]");
      if (!is_own(entry)) read_settings(entry, "", own);
    }
    // A named size replaces the scenario's width and height, as it would in one of its runs.
    for (const Setting& setting : own) {
      if (!setting.key->is_preset) continue;
      for (const Setting& implied : setting.implied()) {
        std::erase_if(sweep_.base, [&implied](const Setting& earlier) { return earlier.key == implied.key; });
      }
    }
    sweep_.base.insert(sweep_.base.end(), own.begin(), own.end());
  }

  std::filesystem::path scenario_file(const toml::node& node) const {
    const std::filesystem::path given = text(node, "scenario");
    const bool is_path = given.has_extension() || given.has_parent_path();
    try {
      return find_scenario(is_path ? std::filesystem::path(file()->path).parent_path() / given : given);
    } catch (const InputError& error) {
      at(node).fail(error.what(), is_path ? "give a path from the sweep's folder" : error.details().hint,
                    error.details().notes);
    }
  }

  void read_baseline(const toml::node& node) {
    if (node.value_exact<bool>() == false) sweep_.baseline.reset();
    if (node.is_boolean()) return;
    if (!node.is_table()) {
      at(node).fail("a sweep's baseline cannot be " + describe(node),
                    "leave it out for the victim alone, write false for none, or put keys under [baseline]");
    }
    for (const Entry& entry : in_file_order(*node.as_table())) read_settings(entry, "the baseline", *sweep_.baseline);
  }

  template <typename Number>
  void read_number(const toml::table& table, std::string_view name, const ValueSpec& domain, Number& number) const {
    const toml::node* node = table.get(name);
    if (node == nullptr) return;
    using Held = std::conditional_t<std::is_integral_v<Number>, std::int64_t, double>;
    number = std::get<Held>(setting({std::string(name), domain, {}, {}}, *node).value);
  }

  void read_search(const toml::node& node) {
    if (!node.is_table()) at(node).fail("'search' must be a table", "write [search], and below it max_slowdown = 1.2");
    const toml::table& table = *node.as_table();
    check_fields(table, "[search]", {"max_slowdown", "max_missed_deadlines", "min", "max", "step", "scan", "cores"});
    Search& search = sweep_.search.emplace(Search{.origin = at(table)});
    search.max_slowdown = number(table, "max_slowdown");
    if (table.contains("max_missed_deadlines"))
      read_number(table, "max_missed_deadlines", kAnyWord, search.max_missed_deadlines.emplace());
    if (!search.max_slowdown && !search.max_missed_deadlines)
      search.origin.fail("'max_slowdown' is missing",
                         "add a line such as max_slowdown = 1.2, or max_missed_deadlines = 0");
    const ValueSpec& shares = find_key("core0.share")->domain;
    read_number(table, "max", shares, search.max);
    read_number(table, "step", shares, search.step);
    // So that a step of 5 gives 5, 10 and 100, not 1, 6 and 96.
    search.min = std::max(search.min, std::min(search.step, search.max));
    read_number(table, "min", shares, search.min);
    read_number(table, "scan", integers(1, kMaxRuns), search.scan);
    if (search.min > search.max) search.origin.fail("min is above max", "set both, with min the lower");
    if (step_count(search.min, search.max, search.step) > kMaxRuns) {
      search.origin.fail(fmt::format("the step gives more than {} shares", with_commas(kMaxRuns)), "use a larger one");
    }
    if (const toml::node* cores = table.get("cores")) {
      const Value listed = value_of(*cores).value_or(false);
      const auto* numbers = std::get_if<Ways>(&listed);
      if (numbers == nullptr || numbers->empty() || std::ranges::max(*numbers) >= VP_MAX_CORES) {
        at(*cores).fail("cores cannot be " + describe(*cores), "use a list of cores from 0 to 7, such as [1, 2, 3]");
      }
      search.cores = *numbers;
    }
  }

  std::string axis_name(const toml::node& node, std::string_view field) const {
    std::string name = text(node, field);
    if (!sweep_.search || name != kShareAxis) sweep_.require_axis(name, at(node));
    return name;
  }

  std::string column(const toml::node& node, std::string_view field) {
    return sweep_.columns.emplace_back(NamedColumn{text(node, field), at(node)}).name;
  }

  // An axis that is called like a key may be written as that key is, without quotes.
  void read_selection(const toml::node& where, const std::string& prefix, Selection& selection) const {
    if (!where.is_table()) at(where).fail("'where' must be a table", R"(write where = { stressor = "mm_rw" })");
    for (const auto& [key, node] : in_file_order(*where.as_table())) {
      const std::string name = prefix + std::string(key->str());
      if (node->is_table()) {
        read_selection(*node, name + '.', selection);
        continue;
      }
      const Axis& axis = sweep_.require_axis(name, at(*key));
      const auto add = [&](const toml::node& value) {
        axis.require_label(selection[name].emplace_back(label_of(value)), at(value));
      };
      if (node->is_array() && !node->as_array()->empty() && !contains(axis.labels(), label_of(*node))) {
        std::ranges::for_each(*node->as_array(), add);
      } else {
        add(*node);
      }
    }
  }

  Plot read_plot(const toml::table& table) {
    Plot plot{.x = axis_name(required(table, "x", sweep_.axes.empty() ? kShareAxis : sweep_.axes[0].name), "x")};
    if (const toml::node* node = table.get("title")) plot.title = text(*node, "title");
    if (const toml::node* node = table.get("series")) {
      plot.series = axis_name(*node, "series");
      if (plot.series == plot.x) at(*node).fail("series and x are the same axis", "name another, or leave series out");
    }
    const toml::node* y = table.get("y");
    plot.y = y != nullptr ? column(*y, "y") : sweep_.baseline ? plot.y : "measured_cycles";
    if (const toml::node* node = table.get("where")) read_selection(*node, "", plot.where);
    if (const toml::node* node = table.get("log_x")) {
      plot.log_x = std::get<bool>(setting({"log_x", {.type = Type::kBoolean}, {}, {}}, *node).value);
    }
    for (const auto& [key, lines] : {std::pair("lines", &plot.lines), {"published", &plot.published}}) {
      const toml::node* node = table.get(key);
      if (node == nullptr) continue;
      if (!node->is_table())
        at(*node).fail(fmt::format("'{}' must be a table", key), fmt::format("write {} = {{ Largest = 1.207 }}", key));
      for (const auto& [name, value] : *node->as_table()) {
        (*lines)[std::string(name.str())] = *number(*node->as_table(), name.str());
      }
    }
    return plot;
  }

  Bounds read_bounds(const toml::table& table) {
    const std::string value = column(required(table, "value", "slowdown"), "value");
    const toml::node* name = table.get("name");
    Bounds bounds{name != nullptr ? text(*name, "name") : value, value, number(table, "min"), number(table, "max")};
    if (!bounds.min && !bounds.max) at(table).fail("the expectation has no bound", "add min, max or both");
    if (bounds.min && bounds.max && *bounds.min > *bounds.max) {
      at(*table.get("min")).fail("min is above max, so the expectation can never hold", "swap the two");
    }
    if (const toml::node* node = table.get("where")) read_selection(*node, "", bounds.where);
    return bounds;
  }

  Sweep sweep_;
};

}  // namespace

Sweep read_sweep(const std::filesystem::path& file) { return SweepReader(file).read(); }

}  // namespace vp::sweep
