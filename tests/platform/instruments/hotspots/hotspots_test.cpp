#include <gmock/gmock.h>

#include <cstdint>
#include <fstream>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "common/csv.h"
#include "common/digest.h"
#include "common/scratch_folder.h"
#include "common/text.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

constexpr const char* kCalls = VP_SOURCE_DIR "/tests/platform/instruments/hotspots/guests/calls.c";

struct HotRun {
  using Row = std::map<std::string, std::int64_t>;

  explicit HotRun(Words arguments, const std::string& fidelity = "fast") {
    arguments.insert(arguments.end(), {"--fidelity", fidelity, "--quiet", "--out", out.path()});
    exited = VpProcess(arguments).wait();
    EXPECT_EQ(exited.code, 0) << exited.err;
    runs = json::parse(file("results.json")).at("runs");
  }

  std::string file(const std::string& name) const { return read_bytes(out.path() / name); }

  /// Of hotspots.csv, by function.
  std::map<std::string, Row> rows(const std::string& run = "main", unsigned core = 0) const {
    std::map<std::string, Row> found;
    for (CsvReader csv(out.path() / run / "hotspots.csv", {"function"}, ""); csv.next_row();) {
      if (csv.required_number("core", 3) != core) continue;
      Row& row = found[std::string(csv.cell("function"))];
      for (const std::string& column : csv.columns()) {
        if (column != "function") row[column] = std::stoll(std::string(csv.cell(column)));
      }
    }
    return found;
  }

  std::int64_t sum(const std::string& column, const std::string& run = "main", unsigned core = 0) const {
    std::int64_t all = 0;
    for (const auto& [name, row] : rows(run, core)) all += row.at(column);
    return all;
  }

  ScratchFolder out;
  Exited exited;
  json runs;
};

TEST(Hotspots, OwnFiguresAddUpToThoseOfARunWithoutIt) {
  const HotRun run({"--program", kCalls, "--hotspots"});
  const json plain = HotRun({"--program", kCalls}).runs["main"];
  EXPECT_FALSE(plain.contains("hotspots"));
  EXPECT_EQ(run.sum("own_cycles"), plain["cycles"]);
  EXPECT_EQ(run.sum("measured_cycles"), plain["measured_cycles"]);
  EXPECT_EQ(run.sum("own_llc_reads"), plain["cores"][0]["llc_reads"]);

  const std::string stacks = run.file("main/hotspots.folded");
  std::int64_t cycles = 0;
  for (const std::string_view line : split(trim(stacks), '\n')) {
    cycles += std::stoll(std::string(line.substr(line.rfind(' '))));
    EXPECT_LE(split(line, ';').size(), 101U);
  }
  EXPECT_EQ(cycles, plain["cycles"]);
  EXPECT_THAT(stacks, HasSubstr(";main;jumps_to_walk;walk "));
  EXPECT_THAT(stacks, HasSubstr(";main;recurse;walk "));
  EXPECT_THAT(stacks, HasSubstr("core0;[other callers];p"));
}

TEST(Hotspots, TotalsAreTheProfilersTruth) {
  const HotRun run({"--program", kCalls, "--hotspots", "--profile", "walk,jumps_to_walk,recurse,ping"});
  const auto rows = run.rows();
  ASSERT_EQ(run.runs["main"]["functions"].size(), 4U);
  for (const auto& [name, function] : run.runs["main"]["functions"].items()) {
    for (const auto& [figure, truth] : function["truth"].items()) {
      EXPECT_EQ(rows.at(name).at(figure == "calls" ? figure : "total_" + figure), truth) << name << ' ' << figure;
    }
  }
  EXPECT_EQ(rows.at("walk").at("own_loads"), 3 * 121 + 6 * 20 + 100);
}

TEST(Hotspots, RtlWritesTheSameFiles) {
  const HotRun fast({"--program", kCalls, "--hotspots"});
  const HotRun rtl({"--program", kCalls, "--hotspots"}, "rtl");
  for (const char* name : {"main/hotspots.csv", "main/hotspots.folded"}) EXPECT_EQ(fast.file(name), rtl.file(name));
}

TEST(Hotspots, ANameStaysText) {
  const HotRun run({"--program", kCalls, "--hotspots"});
  EXPECT_THAT(run.file("main/hotspots.csv"), HasSubstr("\n0,\"'=<b>a;b\",1,"));
  EXPECT_THAT(run.file("main/hotspots.folded"), HasSubstr(";main;=<b>a:b;walk "));
  EXPECT_THAT(run.file("report.html"), HasSubstr(">=&#60;b&#62;a:b</span>"));
  EXPECT_THAT(run.file("report.html"), Not(HasSubstr("=<b>a")));
}

TEST(Hotspots, TheCyclesThatARunAddsAreRanked) {
  const ScratchFolder folder;
  const std::string scenario = folder.path() / "ranked.toml";
  std::ofstream(scenario) << "format = 1\nbaseline = 'alone'\n[core0]\nbegin = 'main'\nprogram = '" << kCalls
                          << "'\n[runs.alone]\n[runs.beside]\ncore1.program = 'mm_rw'\n";
  const HotRun run({"--scenario", scenario, "--hotspots"});
  for (const char* name : {"alone", "beside"}) {
    EXPECT_EQ(run.sum("measured_cycles", name), run.runs[name]["measured_cycles"]);
  }
  EXPECT_EQ(run.rows("alone").at("main").at("calls"), 1);
  EXPECT_EQ(run.sum("own_cycles", "beside", 1), run.runs["beside"]["cycles"]);
  const auto alone = run.rows("alone");
  const auto beside = run.rows("beside");
  std::map<std::int64_t, std::string, std::greater<>> gains;
  for (const char* name : {"walk", "ping", "pong"}) {
    gains[beside.at(name).at("measured_cycles") - alone.at(name).at("measured_cycles")] = name;
  }
  std::string ranking = "\nbeside";
  for (const auto& [added, name] : gains) ranking += " +" + name + " +[0-9,]+ +" + with_commas(added) + " [^\n]+\n";
  EXPECT_THAT(run.exited.out, testing::ContainsRegex(ranking));
  EXPECT_THAT(run.file("report.html"), HasSubstr("of all added"));
}

TEST(Hotspots, HaltsAreThoseOfTheResults) {
  const HotRun run({"--scenario", "memreg_25pct", "--run", "solo_regulated", "--set", "disparity.width=16", "--set",
                    "disparity.height=12", "--set", "core0.share=5", "--hotspots"});
  const json& core = run.runs["solo_regulated"]["cores"][0];
  const auto rows = run.rows("solo_regulated");
  EXPECT_GT(core["halted_cycles"], 0);
  EXPECT_EQ(rows.at("[halted]").at("own_cycles"), core["halted_cycles"]);
  EXPECT_EQ(rows.at("[halted]").at("measured_cycles"), core["measured"]["halted_cycles"]);
  EXPECT_THAT(run.file("solo_regulated/hotspots.folded"),
              testing::ContainsRegex(";computeSAD;trap: machine external interrupt 11;[^;]+@stub;.halted. "));
}

TEST(FunctionNames, AreDemangledAndNamesakesHaveTheirFiles) {
  const std::string guests = VP_SOURCE_DIR "/tests/platform/instruments/hotspots/guests/";
  const HotRun run({"--program", guests + "names.c", "--set", "core0.sources=['" + guests + "namesake.c']",
                    "--hotspots", "--timeline", "--trace", "--profile", "helper@namesake.c,_ZN5shape4areaEi"});
  const auto rows = run.rows();
  EXPECT_EQ(rows.at("shape::area(int)").at("calls"), 1);
  EXPECT_EQ(rows.at("helper@names.c").at("calls"), 1);
  EXPECT_EQ(rows.at("helper@namesake.c").at("calls"), 2);
  EXPECT_EQ(run.runs["main"]["functions"]["helper@namesake.c"]["calls"], 2);
  EXPECT_EQ(run.runs["main"]["functions"]["_ZN5shape4areaEi"]["calls"], 1);
  for (const char* name : {"main/timeline.json", "main/hart0.trace"}) {
    EXPECT_THAT(run.file(name), testing::AllOf(HasSubstr("shape::area(int)"), HasSubstr("helper@names.c")));
  }
}

}  // namespace
}  // namespace vp
