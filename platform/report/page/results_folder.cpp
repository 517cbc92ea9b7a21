#include "platform/report/page/results_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "common/text.h"
#include "common/text_file.h"
#include "platform/jobs/output_folder.h"
#include "platform/report/report.h"
#include "platform/scenario/fidelity.h"

namespace vp::page {
namespace {

namespace fs = std::filesystem;

std::string read_console(const fs::path& path) {
  constexpr std::streamoff kKeptAtEachEnd = 8192;
  if (!fs::is_regular_file(path)) return {};
  std::ifstream file(path, std::ios::binary);
  const auto piece = [&file](std::streamoff from, std::streamoff bytes) {
    std::string text(bytes, '\0');
    text.resize(file.seekg(from).read(text.data(), bytes).gcount());
    return text;
  };
  const auto size = static_cast<std::streamoff>(fs::file_size(path));
  if (size <= 2 * kKeptAtEachEnd) return piece(0, size);
  return fmt::format("{}\n\n[{} bytes are left out here; console.txt has them]\n\n{}", piece(0, kKeptAtEachEnd),
                     with_commas(size - 2 * kKeptAtEachEnd), piece(size - kKeptAtEachEnd, kKeptAtEachEnd));
}

LoggedPolls::Settings log_settings(const Run& run) {
  const Field& config = run.config;
  LoggedPolls::Settings settings{.period = config["regulator.period"].number(), .costs = {}};
  const double peak_rate = run.peak_token_rate();
  if (run.series || peak_rate <= 0) return settings;  // The series has the bandwidth already.
  const auto cost = [&](const std::string& kind) {
    return config["regulator.weight_" + kind].number().value_or(0) / peak_rate;
  };
  settings.costs = {cost("llc_read"), cost("llc_write"), cost("mem_read"), cost("mem_write")};
  return settings;
}

bool is_file_name(const std::string& name) {
  return !name.empty() && !name.starts_with('.') && name.find('/') == std::string::npos;
}

Cycle pe_cycles_of(const Run& run) {
  const double percent = run.config["apmu.clock_percent"].number().value_or(100);
  return static_cast<Cycle>(std::clamp(run.result["cycles"].number().value_or(0) * percent / 100, 0.0, 0x1p53));
}

void add_run(ResultsFolder& folder, const fs::path& root, Run run) {
  if (!is_file_name(run.name)) run.result.refuse("is not named as a run and its folder can be");
  run.config = run.result["config"] ? run.result["config"] : folder.results["config"];
  run.harts = static_cast<unsigned>(std::clamp<double>(folder.results["harts"].number().value_or(0), 0, VP_MAX_CORES));
  const fs::path path = root / run.name;
  const auto has = [&](const std::string& file, bool expected) {
    const bool found = fs::is_regular_file(path / file);
    if (expected && !found) {
      folder.notices.push_back(fmt::format("{}/{} is missing, so its charts are left out", run.name, file));
    }
    return found;
  };
  if (has("series.json", run.result["victim"] && !run.is_from_board())) {
    run.series = Field::parse(read_text_file(path / "series.json"), path / "series.json");
    if (run.series["cycles"].number() != run.result["cycles"].number()) {
      run.series["cycles"].refuse("is not as in results.json, so the file belongs to another run");
    }
  }
  if (has("regulator.csv", run.core(0)["regulation"]["deepest_debt"].is_number())) {
    run.log = read_logged_polls(path / "regulator.csv", log_settings(run));
  }
  for (const Field& record : run.result["firmware"]["records"].items()) {
    if (!is_file_name(record.text())) record.refuse("is not named as a record and its file can be");
    const std::string file = record.text() + ".csv";
    if (has(file, true))
      std::ranges::move(read_record(path / file, pe_cycles_of(run)), std::back_inserter(run.records));
  }
  if (run.result["hotspots"] && has("hotspots.folded", true)) run.flames = read_flames(path / "hotspots.folded");
  run.console = read_console(path / "console.txt");
  folder.runs.push_back(std::move(run));
}

}  // namespace

Field Run::core_key(unsigned index, std::string_view key) const {
  return config[is_dma(index) ? fmt::format("dma.{}", key) : fmt::format("core{}.{}", index, key)];
}

std::vector<unsigned> Run::busy_cores() const {
  std::vector<unsigned> cores;
  for (unsigned index = 0; index <= VP_MAX_CORES; ++index) {
    const Field work = core(index)["instructions"] ? core(index)["instructions"] : core(index)["llc_reads"];
    if (work ? *work.number() > 0 : log && log->cores[index].polls != 0) cores.push_back(index);
  }
  return cores;
}

bool Run::is_from_board() const { return result["fidelity"].text() == kBoardFidelity; }

double Run::peak_token_rate() const {
  return config["regulator.peak_hit_rate"].number().value_or(0) *
         config["regulator.weight_llc_read"].number().value_or(0);
}

std::string Run::core_title(unsigned index) const {
  if (is_dma(index)) return "DMA";
  const std::string program = fs::path(core_key(index < harts ? 0 : index, "program").text()).filename();
  return fmt::format("Core {}{}", index, program.empty() || program == kIdleProgram ? "" : ": " + program);
}

std::string ResultsFolder::featured_run() const {
  const auto interest = [](const Run& run) { return std::pair(run.is_regulated(), run.busy_cores().size()); };
  return runs.empty() ? "" : std::ranges::max_element(runs, {}, interest)->name;
}

ResultsFolder read_results_folder(const fs::path& folder, std::string_view results_json) {
  ResultsFolder read{Field::parse(results_json, folder / kResultsFile)};
  if (!read.results["runs"]) read.results["runs"].refuse("is missing");
  for (const Field& result : read.results["runs"].members()) {
    add_run(read, folder, {.name = result.key(), .result = result});
    if (const Field twin = read.results["comparison"][result.key()]["fast"]) {
      add_run(read, folder, {.name = twin_name(result.key()), .result = twin, .is_twin = true});
    }
  }
  return read;
}

}  // namespace vp::page
