#include <fmt/core.h>

#include <fstream>
#include <utility>

#include "common/data_dir.h"
#include "common/output_file.h"
#include "platform/experiment/sweep/sweep_output.h"
#include "platform/report/results_json.h"

namespace vp::sweep {

VP_JSON_FIELDS(TableAxis, name, values)
VP_JSON_FIELDS(Row, name, point, fidelity, status, problem, warnings, figures)
VP_JSON_FIELDS(Plot, title, x, series, y, where, log_x, lines)
VP_JSON_FIELDS(CheckedBounds, name, column, min, max, outcome, checked, failures)
VP_JSON_FIELDS(SearchAnswer, name, point, outcome, share, slowdown, breaking_share, breaking_slowdown, monotonic,
               missed_deadlines, breaking_missed_deadlines)
VP_JSON_FIELDS(SearchResult, max_slowdown, max_missed_deadlines, budgets)

namespace {

std::string one_line(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

/// An object with a line for each member, which is left open at one more, so that the whole need not be in memory.
std::string opening(const Json& members, const char* last) {
  std::string text = "{\n";
  for (const auto& member : members.items())
    text += fmt::format("\"{}\": {},\n", member.key(), one_line(member.value()));
  return text + fmt::format("\"{}\": ", last);
}

/// What decides the figures, beside the keys of the runs.
Json settings_of(const Sweep& sweep) {
  Json settings = Json::object();
  if (sweep.baseline) {
    for (const Setting& setting : *sweep.baseline) settings["baseline." + setting.key->name] = to_toml(setting.value);
  }
  if (const std::optional<Search>& search = sweep.search) {
    settings.update(Json{{"search.min", search->min},
                         {"search.max", search->max},
                         {"search.step", search->step},
                         {"search.scan", search->scan},
                         {"search.cores", search->cores}});
  }
  return settings;
}

void write_table(OutputFile& file, const Sweep& sweep, const SweepTable& table) {
  const Json head = {{"settings", settings_of(sweep)},     {"axes", table.axes},
                     {"columns", table.columns},           {"plots", table.plots},
                     {"expectations", table.expectations}, {"search", table.search}};
  file.write(opening(head, "rows") + '[');
  const char* separator = "\n";
  for (const Row& row : table.rows) {
    Json fields = row;
    if (!row.partial.empty()) fields["partial"] = row.partial;
    file.write(std::exchange(separator, ",\n") + one_line(fields));
  }
  file.write("\n]}");
}

void check_whole(const SweepTable& table) {
  const auto require = [](bool holds) {
    if (!holds) throw std::runtime_error("a row lacks an axis or a column");
  };
  for (const Row& row : table.rows) {
    for (const TableAxis& axis : table.axes) require(row.point.contains(axis.name));
    for (const std::string& column : table.columns) require(row.figures.contains(column));
  }
  if (!table.search) return;
  require(!table.axes.empty());
  for (const SearchAnswer& budget : table.search->budgets) {
    for (const TableAxis& axis : table.axes) require(&axis == &table.axes.back() || budget.point.contains(axis.name));
  }
}

// Release 0.1.0 knew no deadlines.
Json with_deadline_fields(Json search) {
  if (search.is_null()) return search;
  search.emplace("max_missed_deadlines", nullptr);
  for (Json& budget : search.at("budgets")) {
    for (const char* field : {"missed_deadlines", "breaking_missed_deadlines"}) budget.emplace(field, nullptr);
  }
  return search;
}

SweepTable table_from(const Json& results) {
  if (results.at("format") != kResultsFormat) throw std::runtime_error("this version cannot read their format");
  const Json& sweep = results.at("sweep");
  SweepTable table{results.at("scenario"), results.at("description"), results.at("command"),
                   results.at("fidelity"), sweep.at("axes"),          sweep.at("columns"),
                   sweep.at("rows"),       sweep.at("plots"),         sweep.at("expectations")};
  with_deadline_fields(sweep.at("search")).get_to(table.search);
  for (std::size_t index = 0; index < table.rows.size(); ++index)
    table.rows[index].partial = sweep.at("rows").at(index).value("partial", std::set<std::string>());
  for (const auto& [path, figure] : results.value(kDeclaredFigures, std::map<std::string, Json>()))
    table.declared[path] = {figure.at("label"), figure.at("unit")};
  check_whole(table);
  return table;
}

}  // namespace

void write_results(const std::filesystem::path& file, const SweepRunner& runner, const SweepTable& table) {
  OutputFile output(file);
  const Json head = {{"format", kResultsFormat},
                     {"version", version()},
                     {"scenario", table.name},
                     {"description", table.description},
                     {"command", table.command},
                     {"fidelity", table.fidelity},
                     {kDeclaredFigures, declarations_json(registry().figures)},
                     {"config", config_json(runner.points().resolve(0).base)}};
  output.write(opening(head, "sweep"));
  write_table(output, runner.points().sweep(), table);

  output.write(",\n\"runs\": {");
  std::map<std::string, std::string> faults;
  const char* separator = "\n";
  for (const Trial& trial : runner.trials()) {
    const std::string name = runner.name(trial);
    if (trial.run->result) {
      const Json run = configured_run_json({name, runner.config(trial), *trial.run->result, trial.slowdown()});
      output.write(fmt::format("{}{}: {}", std::exchange(separator, ",\n"), one_line(name), one_line(run)));
    } else {
      faults[name] = trial.run->fault;
    }
  }
  output.write("\n},\n\"faults\": " + one_line(faults) + "\n}\n");
  output.close();
}

std::optional<SweepTable> read_results(const std::filesystem::path& file) {
  const auto without_runs = [](int depth, Json::parse_event_t event, const Json& parsed) {
    return depth != 1 || event != Json::parse_event_t::key || parsed != "runs";
  };
  std::ifstream stream(file, std::ios::binary);
  const Json results = Json::parse(stream, without_runs, /*allow_exceptions=*/false);
  if (!results.contains("sweep")) return std::nullopt;
  try {
    return table_from(results);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("cannot read the sweep's results: {}", error.what()),
                     {.where = file.string(), .hint = "run the sweep again; the cache has its runs"});
  }
}

}  // namespace vp::sweep
