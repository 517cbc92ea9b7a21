#include <algorithm>
#include <map>
#include <set>

#include "common/process.h"
#include "common/scan.h"
#include "common/text.h"
#include "tests/linux/linux_run.h"

namespace vp {
namespace {

/// The line that makes a build of known_calls.c this core's program.
std::string known_calls(unsigned core, const std::string& name = "known_calls", Words flags = {}) {
  static const ScratchFolder kFolder;
  const std::string file = kFolder.path() / name;
  flags.insert(flags.begin(), {"riscv64-linux-gnu-gcc", "-O2", "-g", "-static", "-nostdlib", "-fno-pie", "-mno-relax",
                               "-mcmodel=medany", "-o", file, kLinuxGuests + "known_calls.c"});
  EXPECT_EQ(Process(flags, {}, {-1, -1, -1}).wait(), 0);
  return "core" + std::to_string(core) + ".program = '" + file + "'\n";
}

/// Beside it on core 0: the same file, and another program that has other names at the same addresses.
std::string among_rivals() {
  return known_calls(0) + known_calls(1, "twin", {"-Dwalk=twin_walk", "-Dbe_rival=twin_rival"}) + R"(
core0.args = ['among']
core0.commands = ['known_calls 0 &']
core1.args = ['1']
core1.repeat = true
)";
}

// As in known_calls.c. One more walk is its signal handler's.
constexpr int kWalks = 13;
constexpr int kLoadsPerWalk = 40;
constexpr int kNaps = 3;
constexpr int kNapCycles = 600'000;
constexpr int kReadingCycles = 100;

using Row = std::map<std::string, std::string>;

std::vector<Row> rows_of(const std::string& csv, const std::string& column, const std::string& value) {
  const std::vector<std::string_view> lines = split(trim(csv), '\n');
  const std::vector<std::string_view> header = split(lines.front(), ',');
  std::vector<Row> rows;
  for (const std::string_view line : lines) {
    const std::vector<std::string_view> cells = split(line, ',');
    Row row;
    for (std::size_t index = 0; index < std::min(cells.size(), header.size()); ++index)
      row[std::string(header[index])] = cells[index];
    if (row[column] == value) rows.push_back(row);
  }
  return rows;
}

void expect_whole(const json& function, int calls) {
  EXPECT_EQ(function["calls"], calls);
  EXPECT_EQ(function["truth"]["calls"], calls);
  EXPECT_EQ(function["partial"], json::array());
}

TEST(LinuxProfile, LeavesOutProcessesWithTheSameAddressesOnTheSameCore) {
  const LinuxRun run(among_rivals(), {"--profile", "walk,nap", "--hotspots"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  const json& functions = run.runs["main"]["functions"];
  expect_whole(functions["walk"], kWalks);
  expect_whole(functions["nap"], kNaps);
  EXPECT_THAT(run.exited.err, Not(HasSubstr("core 0 leave out")));

  // A tick or a page fault adds the kernel's loads to a few.
  const std::vector<Row> walks = rows_of(run.file("calls.csv"), "function", "walk");
  const auto is_exact = [](const Row& call) {
    return std::stoi(call.at("loads")) == kLoadsPerWalk && std::stoi(call.at("true_loads")) == kLoadsPerWalk &&
           std::abs(std::stoi(call.at("cycles")) - std::stoi(call.at("true_cycles"))) < kReadingCycles;
  };
  EXPECT_GE(std::ranges::count_if(walks, is_exact), kWalks - 3);

  // A nap has its system call, but not its sleep, in which the rivals run.
  const std::vector<Row> naps = rows_of(run.file("calls.csv"), "function", "nap");
  ASSERT_EQ(naps.size(), kNaps);
  EXPECT_GT(std::stoll(naps[1].at("start_cycle")) - std::stoll(naps[0].at("start_cycle")), kNapCycles);
  for (const Row& nap : naps) {
    EXPECT_GT(std::stoi(nap.at("true_cycles")), 5000);
    EXPECT_LT(std::stoi(nap.at("true_cycles")), kNapCycles / 4);
    EXPECT_NEAR(std::stoi(nap.at("cycles")), std::stoi(nap.at("true_cycles")), 10 * kReadingCycles);
  }

  std::map<std::string, Row> hotspots;
  for (const Row& row : rows_of(run.file("hotspots.csv"), "core", "0")) hotspots[row.at("function")] = row;
  for (const char* name : {"walk", "nap"}) {
    EXPECT_EQ(std::stoi(hotspots[name]["calls"]), functions[name]["truth"]["calls"]);
    EXPECT_EQ(std::stoi(hotspots[name]["total_cycles"]), functions[name]["truth"]["cycles"]);
  }
  EXPECT_EQ(hotspots["sys_getppid@kernel"]["calls"], "2");
  EXPECT_EQ(hotspots["take_signal"]["calls"], "1");
  EXPECT_TRUE(hotspots.contains("do_page_fault@kernel"));
  for (const char* name : {"be_rival", "twin_rival", "twin_walk", "sys_sched_yield@kernel", "do_idle@kernel"})
    EXPECT_FALSE(hotspots.contains(name)) << name;

  // The stack is the process's own again after each switch.
  const std::string folded = run.file("hotspots.folded");
  int after_naps = 0;
  for (const std::string_view line : split(folded, '\n')) {
    if (!line.starts_with("core0;")) continue;
    if (contains(line, ";walk ") || contains(line, ";walk;")) {
      EXPECT_THAT(std::string(line), testing::ContainsRegex(";run;(walk|take_signal;on_signal;walk)"));
    }
    after_naps += contains(line, ";run;nap;") && contains(line, "finish_task_switch") ? 1 : 0;
  }
  EXPECT_NE(after_naps, 0);

  // The trace and the timeline have all three, each under its own names. Neither they nor the hotspots change a cycle.
  const std::int64_t from = std::stoll(walks.front().at("start_cycle"));
  const std::string end = std::to_string(from + kNapCycles / 2);
  const std::string window = std::to_string(from) + ':' + end;
  const LinuxRun traced(among_rivals(),
                        {"--profile", "walk,nap", "--trace", window, "--timeline", window, "--max-cycles", end});
  EXPECT_EQ(rows_of(traced.file("calls.csv"), "function", "walk").front(), walks.front());
  const std::string trace = traced.file("hart0.trace");
  std::map<std::string, std::string> addresses;
  for (const std::string name : {"walk", "twin_walk", "__switch_to"}) {
    const std::size_t found = trace.find("  " + name + ' ');
    ASSERT_NE(found, std::string::npos) << name;
    addresses[name] = trace.substr(found - 8, 8);
  }
  EXPECT_EQ(addresses["walk"], addresses["twin_walk"]);

  std::map<std::string, std::vector<std::string>> open;
  std::set<std::string> walks_by_caller;
  const json timeline = json::parse(traced.file("timeline.json"));
  for (const json& event : timeline.at("traceEvents")) {
    if (event["ph"] != "B" && event["ph"] != "E") continue;
    std::vector<std::string>& stack = open[event["pid"].dump() + '.' + event["tid"].dump()];
    if (event["ph"] == "E") {
      stack.pop_back();
      continue;
    }
    const std::string name = event["name"];
    if (name == "walk" || name == "twin_walk") walks_by_caller.insert(stack.back() + ';' + name);
    stack.push_back(name);
  }
  EXPECT_THAT(walks_by_caller, testing::IsSupersetOf({"run;walk", "be_rival;walk", "twin_rival;twin_walk"}));
  EXPECT_THAT(walks_by_caller, testing::Each(Not(testing::AnyOf("twin_rival;walk", "be_rival;twin_walk"))));
}

TEST(LinuxProfile, MergesPassesAndMarksTheCallsOfAChild) {
  const LinuxRun run(known_calls(0) + "core0.args = ['kin']\n", {"--profile", "recurse,through_pointer,in_child"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  const json& main = run.runs["main"];
  EXPECT_GE(main["profile"]["passes"], 3);
  expect_whole(main["functions"]["recurse"], 5);
  expect_whole(main["functions"]["through_pointer"], 1);
  EXPECT_LT(main["functions"]["through_pointer"]["worst_call_error"]["cycles"], 2 * kReadingCycles);
  EXPECT_EQ(main["functions"]["in_child"]["calls"], 0);
  EXPECT_EQ(main["functions"]["in_child"]["partial"], json::array({"other_tasks"}));
  EXPECT_THAT(run.exited.err, HasSubstr("only the process's first thread is profiled"));
}

TEST(LinuxProfile, SaysWhatItLosesWhenTheProcessMigratesAndCallsExec) {
  const LinuxRun run(known_calls(0) + "core0.args = ['wander']\n", {"--profile", "walk,move_to", "--hotspots"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_EQ(run.console(), "replaced\n");
  expect_whole(run.runs["main"]["functions"]["walk"], kWalks);
  EXPECT_THAT(run.runs["main"]["functions"]["move_to"]["partial"].dump(), HasSubstr("other_tasks"));
  for (const char* warning :
       {"profile ends where the process called exec", "process ran on other cores", "process ran after it called exec"})
    EXPECT_THAT(run.exited.err, HasSubstr(warning));
}

TEST(LinuxProfile, UprobesCountTheCallsOfOneProcess) {
  const LinuxRun run(among_rivals() + "profile.method = 'uprobe'\ncore0.begin = 'recurse'\n",
                     {"--profile", "walk,recurse,nap"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  const json& functions = run.runs["main"]["functions"];
  // The region is the one outermost call, and the probe of its return.
  const double recursion = functions["recurse"]["cycles"];
  EXPECT_NEAR(run.runs["main"]["measured_cycles"].get<double>(), recursion, recursion / 2);
  for (const auto& [name, calls] : std::map<std::string, int>{{"walk", kWalks}, {"recurse", 5}, {"nap", kNaps}}) {
    EXPECT_EQ(functions[name]["calls"], calls) << name;
    EXPECT_EQ(functions[name]["truth"]["calls"], calls) << name;
    EXPECT_EQ(functions[name]["unfinished_calls"], 0) << name;
    EXPECT_TRUE(functions[name]["loads"].is_null()) << name;
  }
  EXPECT_GT(functions["nap"]["cycles"], kNaps * kNapCycles);
  EXPECT_EQ(functions["nap"]["partial"], json::array({"switched_out"}));
}

TEST(LinuxProfile, UprobesCostFarMoreThanThePe) {
  const VpRun run({"--scenario", "linux_uprobes"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.out << run.exited.err;
  for (const std::string& text : {run.exited.out, read_bytes(run.out / "report.html")}) {
    EXPECT_THAT(text, HasSubstr("Uprobes: cycles added per call"));
    EXPECT_THAT(text, HasSubstr("34,400"));
  }
  EXPECT_EQ(run.console("uprobes"), run.console("unprofiled"));
}

TEST(LinuxProfile, RefusesWhatCannotWork) {
  const std::string program = known_calls(0);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {program + "profile = {functions = 'walk', method = 'trap'}", "does not work under Linux"},
      {program + "profile = {functions = 'walk', method = 'instrument'}", "does not work under Linux"},
      {program + "profile = {functions = 'walk', core = '1'}", "core 1 has no program"},
      {program + "profile = {functions = 'begins_with_addiw', method = 'uprobe'}", "Linux refuses a uprobe"},
      {program + "profile = {functions = 'walk', method = 'uprobe'}\ncore0.repeat = true", "never does"},
      {program + "profile.functions = 'walk'\nsnapshot.file = 'scenario.toml'", "cannot start from a snapshot"},
      {known_calls(0, "high", {"-Wl,-Ttext-segment=0x80000000"}) + "profile.functions = 'walk'",
       "addresses of OpenSBI"},
      {known_calls(0, "writable", {"-Wl,-N,--no-warn-rwx-segments"}) +
           "profile = {functions = 'walk', method = 'uprobe'}",
       "writable segment"},
  };
  for (const auto& [lines, message] : cases) {
    const LinuxRun run(lines + '\n');
    EXPECT_EQ(run.exited.code, 2) << lines;
    EXPECT_THAT(run.exited.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace vp
