#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "common/text.h"
#include "platform/cli/command.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "tests/common/scratch_folder.h"

namespace vp {

/// The command around a simulator whose results are a formula.
class ScriptedSweep : public InScratchFolder {
 protected:
  static constexpr const char* kBase = "format = 1\ncore0.program = \"disparity\"\n";

  ExitCode sweep(const std::string& file, Arguments more = {}) {
    write("s.toml", file);
    more.insert(more.begin(), {"sweep", "s.toml", "--cache", "cache", "--out", "o"});
    return vp(more);
  }

  ExitCode vp(const Arguments& arguments) {
    std::filesystem::remove("simulated");
    // A run is prepared again in its own process, just before it is simulated.
    const auto prepare = [this](const RunConfig& config) {
      prepared_ = config;
      return PreparedRun{.plan = nullptr, .notices = {}, .figures = figures, .digest = programs};
    };
    const auto simulate = [this](const PreparedRun&, const std::filesystem::path&, const RunListener& listener) {
      std::ofstream("simulated", std::ios::app) << '.';
      RunResult result;
      result.measured_cycles = result.cycles = cycles(prepared_);
      disturb(prepared_, listener, result);
      return result;
    };
    out.str("");
    err.str("");
    return dispatch(arguments, {{{}, simulate, true, [prepare] { return prepare; }}, out, err});
  }

  static std::size_t simulated() { return read("simulated").size(); }
  static nlohmann::json results() { return nlohmann::json::parse(read("o/results.json")); }

  /// The cells under a heading of sweep.csv, with spaces between them, and "-" for an empty one.
  static std::string column(std::string_view heading) {
    const std::string csv = read("o/sweep.csv");
    const std::vector<std::string_view> lines = split(std::string_view(csv).substr(0, csv.size() - 1), '\n');
    const std::vector<std::string_view> headings = split(lines.front(), ',');
    std::string cells;
    for (std::size_t line = 1; line < lines.size(); ++line) {
      const std::string_view cell = split(lines[line], ',').at(std::ranges::find(headings, heading) - headings.begin());
      cells += (line == 1 ? "" : " ") + std::string(cell.empty() ? "-" : cell);
    }
    return cells;
  }

  /// The victim takes 100 cycles for each cycle of DRAM, and 1% more for each percent that the other cores may use.
  std::function<Cycle(const RunConfig&)> cycles = [](const RunConfig& config) {
    double percent = 100;
    for (unsigned core = 1; core < VP_NUM_CORES; ++core) {
      if (config.cores[core].program != kIdleProgram)
        percent += config.has_firmware() ? config.part<RegulatorConfig>().shares[core] : 100;
    }
    return static_cast<Cycle>(percent * config.soc.dram.read_cycles);
  };
  std::function<void(const RunConfig&, const RunListener&, RunResult&)> disturb = [](auto&&...) {};
  std::vector<std::string> figures;
  std::string programs = "as first built";
  std::ostringstream out;
  std::ostringstream err;

 private:
  RunConfig prepared_;
};

}  // namespace vp
