#include "platform/experiment/sweep/sweep_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "common/output_file.h"
#include "platform/report/declared_figures.h"
#include "platform/report/run_json.h"
#include "platform/report/version.h"

namespace vp::sweep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableAxis, name, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, name, point, fidelity, status, problem, warnings, figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plot, title, x, series, y, where, log_x, lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckedBounds, name, column, min, max, outcome, checked, failures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchAnswer, name, point, outcome, share, slowdown, breaking_share,
                                   breaking_slowdown, monotonic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchResult, max_slowdown, budgets)

namespace {

using nlohmann::json;

constexpr int kResultsFormat = 1;

template <typename AnyJson>
std::string one_line(const AnyJson& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, AnyJson::error_handler_t::replace);
}

/// Writes the members of an object or a list, a line each, so that the whole need not be in memory.
class Members {
 public:
  Members(OutputFile& file, std::string_view opening) : file_(file) { file_.write(opening); }

  void add(const std::string& text) { file_.write((std::exchange(is_first_, false) ? "\n" : ",\n") + text); }
  void add(const std::string& name, const std::string& text) { add(one_line(json(name)) + ": " + text); }
  void add_value(const std::string& name, const json& value) { add(name, one_line(value)); }

 private:
  OutputFile& file_;
  bool is_first_ = true;
};

/// What decides the figures, beside the keys of the runs.
json settings_of(const Sweep& sweep) {
  json settings = json::object();
  if (sweep.baseline) {
    for (const Setting& setting : *sweep.baseline) settings["baseline." + setting.key->name] = to_toml(setting.value);
  }
  if (const std::optional<Search>& search = sweep.search) {
    settings.update(json{{"search.min", search->min},
                         {"search.max", search->max},
                         {"search.step", search->step},
                         {"search.scan", search->scan},
                         {"search.cores", search->cores}});
  }
  return settings;
}

void write_table(OutputFile& file, const Sweep& sweep, const SweepTable& table) {
  Members members(file, "{");
  members.add_value("settings", settings_of(sweep));
  members.add_value("axes", table.axes);
  members.add_value("columns", table.columns);
  members.add_value("plots", table.plots);
  members.add_value("expectations", table.expectations);
  members.add_value("search", table.search ? json(*table.search) : json());
  members.add("rows", "");
  Members rows(file, "[");
  for (const Row& row : table.rows) {
    json fields = row;
    if (!row.partial.empty()) fields["partial"] = row.partial;
    rows.add(one_line(fields));
  }
  file.write("\n]}");
}

void check_whole(const SweepTable& table) {
  const auto has_axes = [&](const Place& place, std::size_t count) {
    return std::all_of(table.axes.begin(), table.axes.begin() + static_cast<std::ptrdiff_t>(count),
                       [&](const TableAxis& axis) { return place.contains(axis.name); });
  };
  bool is_whole = std::ranges::all_of(table.rows, [&](const Row& row) {
    return has_axes(row.point, table.axes.size()) &&
           std::ranges::all_of(table.columns, [&](const std::string& column) { return row.figures.contains(column); });
  });
  if (table.search) {
    is_whole =
        is_whole && !table.axes.empty() && std::ranges::all_of(table.search->budgets, [&](const SearchAnswer& budget) {
          return has_axes(budget.point, table.axes.size() - 1);
        });
  }
  if (!is_whole) throw std::runtime_error("a row lacks an axis or a column");
}

SweepTable table_from(const json& results) {
  if (results.at("format") != kResultsFormat) throw std::runtime_error("this version cannot read their format");
  const json& sweep = results.at("sweep");
  SweepTable table{results.at("scenario"), results.at("description"), results.at("command"),
                   results.at("fidelity"), sweep.at("axes"),          sweep.at("columns"),
                   sweep.at("rows"),       sweep.at("plots"),         sweep.at("expectations")};
  if (!sweep.at("search").is_null()) table.search = sweep.at("search").get<SearchResult>();
  for (std::size_t index = 0; index < table.rows.size(); ++index)
    table.rows[index].partial = sweep.at("rows").at(index).value("partial", std::set<std::string>());
  check_whole(table);
  return table;
}

}  // namespace

void write_results(const std::filesystem::path& file, const SweepRunner& runner, const SweepTable& table) {
  OutputFile output(file);
  Members top(output, "{");
  top.add_value("format", kResultsFormat);
  top.add_value("version", version());
  top.add_value("scenario", table.name);
  top.add_value("description", table.description);
  top.add_value("command", table.command);
  top.add_value("fidelity", table.fidelity);
  top.add(kDeclaredFigures, one_line(declarations_json(registry().figures)));
  top.add("config", one_line(config_json(runner.points().resolve(0).base)));
  top.add("sweep", "");
  write_table(output, runner.points().sweep(), table);

  json faults = json::object();
  top.add("runs", "");
  Members runs(output, "{");
  for (const Trial& trial : runner.trials()) {
    const std::string name = runner.name(trial);
    if (trial.run->result) {
      runs.add(name, one_line(configured_run_json({name, runner.config(trial), *trial.run->result, trial.slowdown()})));
    } else {
      faults[name] = trial.run->fault;
    }
  }
  output.write("\n}");
  top.add_value("faults", faults);
  output.write("\n}\n");
  output.close();
}

std::optional<SweepTable> read_results(const std::filesystem::path& file) {
  const auto without_runs = [](int depth, json::parse_event_t event, const json& parsed) {
    return depth != 1 || event != json::parse_event_t::key || parsed != "runs";
  };
  std::ifstream stream(file, std::ios::binary);
  const json results = json::parse(stream, without_runs, /*allow_exceptions=*/false);
  if (!results.contains("sweep")) return std::nullopt;
  try {
    return table_from(results);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("cannot read the sweep's results: {}", error.what()),
                     {.where = file.string(), .hint = "run the sweep again; the cache has its runs"});
  }
}

}  // namespace vp::sweep
