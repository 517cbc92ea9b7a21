#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "common/csv.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using Words = std::vector<std::string>;
using Numbers = std::vector<std::int64_t>;

constexpr const char* kMarks = VP_SOURCE_DIR "/tests/platform/instruments/tasks/guests/marks.c";
constexpr const char* kUnmarked = VP_SOURCE_DIR "/tests/platform/instruments/tasks/guests/unmarked.c";
constexpr const char* kTraps = VP_SOURCE_DIR "/tests/platform/instruments/tasks/guests/traps.S";

class Tasks : public InScratchFolder {
 protected:
  static Exited run(Words arguments, const Words& keys = {}, const std::string& fidelity = "fast") {
    arguments.insert(arguments.end(), {"--fidelity", fidelity, "--quiet", "--out", "o"});
    for (const std::string& key : keys) arguments.insert(arguments.end(), {"--set", key});
    return VpProcess(arguments).wait();
  }

  static void write_program(const std::string& body) {
    write("p.c",
          "#include <vp/host.h>\n#include <vp/task.h>\nVP_TASK(a, 500);\n#define A (&vp_task_a)\n"
          "static void spin(unsigned n) { for (uint64_t t = vp_cycle(); vp_cycle() - t < n;); }\n"
          "int main(void) {" +
              body + "}\n");
  }
  static Exited run_program(const std::string& body, const Words& keys = {}) {
    write_program(body);
    return run({"--program", "p.c"}, keys);
  }

  static json result(const char* name = "main") { return json::parse(read("o/results.json")).at("runs").at(name); }

  static Numbers logged(const char* column, const char* task) {
    Numbers values;
    for (CsvReader csv("o/main/task_jobs.csv", {"task"}, ""); csv.next_row();) {
      if (csv.cell("task") == task) values.push_back(std::stoll(std::string(csv.cell(column))));
    }
    return values;
  }

  /// The cycles of the trace's lines that have all these words.
  static Numbers traced(const Words& words) {
    Numbers cycles;
    std::istringstream lines(read("o/main/hart0.trace"));
    for (std::string line; std::getline(lines, line);) {
      const auto has = [&line](const std::string& word) { return line.find(word) != std::string::npos; };
      if (std::ranges::all_of(words, has)) cycles.push_back(std::stoll(line));
    }
    return cycles;
  }

  const Words periodic = {"tasks.label.period=4000", "tasks.label.start=loop", "tasks.label.end=done",
                          "tasks.call.period=4000",  "tasks.call.start=loop",  "tasks.call.function=step",
                          "tasks.call.deadline=1500"};
  const Words trapping = {"tasks.label.period=500", "tasks.label.start=main", "tasks.label.end=yield",
                          "tasks.call.period=500",  "tasks.call.start=main",  "tasks.call.function=step"};
};

TEST_F(Tasks, MarkedResponsesAreThoseOfTheGuestsOwnClock) {
  const Exited exited = run({"--program", kMarks});
  ASSERT_EQ(exited.code, 0) << exited.err;
  const Numbers responses = logged("response", "late");
  ASSERT_EQ(responses.size(), 8U);
  std::istringstream printed(read("o/main/console.txt"));
  int missed = 0;
  for (const std::int64_t response : responses) {
    std::int64_t own = 0;
    printed >> own;
    EXPECT_NEAR(response, own, 60);  // Its reading of mtime follows the mark, and crosses the bus.
    missed += own > 2800 ? 1 : 0;
  }
  const json task = result()["tasks"]["late"];
  EXPECT_EQ(missed, 2);
  EXPECT_EQ(task["missed_deadlines"], missed);
  EXPECT_EQ(task["least_response"], std::ranges::min(responses));
  EXPECT_EQ(task["worst_response"], std::ranges::max(responses));
  EXPECT_THAT(exited.out, ContainsRegex("late +8 .* 2,800 +2\n"));
  EXPECT_THAT(read("o/report.html"), HasSubstr("Response time"));
}

TEST_F(Tasks, KeysTimeAnUnmarkedProgramAsItsTraceDoesAndCostNoCycle) {
  ASSERT_EQ(run({"--program", kUnmarked, "--trace", "0:100000"}).code, 0);
  EXPECT_FALSE(result().contains("tasks"));
  const json cycles = result()["cycles"];
  const std::int64_t first = traced({" loop "}).at(0);
  Numbers ends = traced({" done "});
  ends.erase(ends.begin());
  const Numbers returns = traced({" step+", " ret"});

  ASSERT_EQ(run({"--program", kUnmarked}, periodic).code, 0);
  EXPECT_EQ(result()["cycles"], cycles);
  EXPECT_EQ(logged("completion", "label"), ends);
  EXPECT_EQ(logged("completion", "call"), returns);
  for (int job = 0; job < 6; ++job) EXPECT_EQ(logged("release", "label").at(job), first + 4000 * job);
  EXPECT_EQ(logged("missed", "label"), (Numbers{0, 0, 1, 0, 0, 0}));
  EXPECT_EQ(logged("missed", "call"), (Numbers{0, 0, 1, 1, 0, 0}));
  EXPECT_EQ(result()["missed_deadlines"], 3);
}

TEST_F(Tasks, RtlTimesTheSameJobs) {
  for (const auto& [program, keys] : {std::pair(kMarks, Words()), {kUnmarked, periodic}, {kTraps, trapping}}) {
    ASSERT_EQ(run({"--program", program}, keys).code, 0);
    const std::string fast = read("o/main/task_jobs.csv");
    ASSERT_EQ(run({"--program", program}, keys, "rtl").code, 0);
    EXPECT_EQ(read("o/main/task_jobs.csv"), fast);
  }
}

TEST_F(Tasks, AFunctionsReturnIsFoundAcrossPreemptions) {
  const std::string folder = VP_SOURCE_DIR "/firmware/examples/scheduler/";
  const Exited exited = run({"--program", folder + "*.c"},
                            {"core0.sources=" + folder + "switch.S", "params.ticks=20", "tasks.f.period=100000",
                             "tasks.f.function=filter", "tasks.f.start=handle_trap"});
  ASSERT_EQ(exited.code, 0) << exited.err;
  const Numbers marked = logged("completion", "filter");
  ASSERT_EQ(marked.size(), 2U);
  ASSERT_EQ(logged("completion", "f").size(), 2U);
  for (const int job : {0, 1}) EXPECT_NEAR(logged("completion", "f")[job], marked[job], 100);
  EXPECT_GT(result()["tasks"]["f"]["least_response"], 20'000) << "two ticks come within each job";
}

TEST_F(Tasks, AJobEndsBeforeTheTrapThatFollowsIt) {
  ASSERT_EQ(run({"--program", kTraps, "--trace", "0:100000"}, trapping).code, 0);
  ASSERT_EQ(traced({" step ", " ret"}).size(), 3U);
  EXPECT_EQ(logged("completion", "call"), traced({" step ", " ret"}));
  EXPECT_EQ(logged("completion", "label"), traced({"trap: ecall"}));
}

TEST_F(Tasks, OneThatTheProgramStopsMissesNothingAfterItsJobs) {
  write("p.c", R"(__attribute__((noipa)) void step(void) {}
      int main(void) { step(); for (volatile int i = 0; i < 2000; ++i); step(); })");
  Words keys = {"tasks.t.period=1000", "tasks.t.start=main", "tasks.t.function=step"};
  EXPECT_THAT(run({"--program", "p.c"}, keys).err, HasSubstr("set tasks.t.jobs"));
  EXPECT_GT(result()["missed_deadlines"], 2);
  keys.emplace_back("tasks.t.jobs=1");
  EXPECT_EQ(run({"--program", "p.c"}, keys).err, "");
  EXPECT_EQ(result()["tasks"]["t"]["jobs"], 1);
  EXPECT_EQ(result()["missed_deadlines"], 0);
}

TEST_F(Tasks, TheSchedulerKeepsEachTasksFloats) {
  write("p.c", R"(#include "scheduler.h"
      VP_TASK(high, 10000);
      VP_TASK(low, 80000);
      static volatile double total;
      static void high(void) { __asm__ volatile("fmv.d.x fa5, zero; fmv.d.x fa4, zero; fsrmi 3" : : : "fa4", "fa5"); }
      static void low(void) { double sum = 0; for (int i = 0; i < 5000; ++i) sum += 0.1; total = sum; }
      static struct Task tasks[] = {{&vp_task_high, high, 1}, {&vp_task_low, low, 8}};
      int main(void) { low(); const double alone = total; total = 0; run_tasks(tasks, 2, 8); return total != alone; })");
  const std::string folder = VP_SOURCE_DIR "/firmware/examples/scheduler/";
  const Exited exited = run({"--program", "p.c"}, {"core0.sources=" + folder + "s*.[cS]", "core0.includes=" + folder});
  ASSERT_EQ(exited.code, 0) << exited.err;
  EXPECT_GT(result()["tasks"]["low"]["least_response"], 10'000) << "a tick comes within the job";
}

TEST_F(Tasks, OneHartReleasesAndAnotherCompletes) {
  write_program(
      "static volatile int go; if (vp_hart_id() == 1) { vp_job_release(A); go = 1; return 0; }"
      "while (!go); spin(700); vp_job_complete(A); vp_job_skip(A);");
  ASSERT_EQ(run({"--program", "p.c", "--harts", "2"}).code, 0);
  EXPECT_NEAR(logged("response", "a").at(0), 900, 200);
  EXPECT_EQ(result()["tasks"]["a"]["jobs"], 2);
  EXPECT_EQ(result()["missed_deadlines"], 2);
}

TEST_F(Tasks, OneThatCompletesNothingDoesNotLookFine) {
  EXPECT_THAT(run_program("vp_job_release(A); spin(1000);").err, HasSubstr("the task 'a' completed no job"));
  EXPECT_EQ(result()["missed_deadlines"], 1);
  EXPECT_GT(result()["tasks"]["a"]["worst_response"], 1000);

  write_program("if (vp_hart_id() == 9) vp_job_release(A);");
  write("s.toml", "format = 1\ncore0.program = 'p.c'\n[[expect]]\nvalue = 'main.missed_deadlines'\nmax = 0\n");
  const Exited exited = run({"--scenario", "s.toml"});
  EXPECT_EQ(exited.code, 1);
  EXPECT_THAT(exited.err, HasSubstr("the task 'a' released no job"));
}

TEST_F(Tasks, ACoRunnerInCppKeepsItsTaskWhenItRepeats) {
  write_program("vp_job_release(A); spin(20000); vp_job_complete(A);");
  write("q.cpp",
        "#include <vp/task.h>\nnamespace n { VP_TASK(b, 500); }\n"
        "int main() { vp_job_release(&n::vp_task_b); vp_job_complete(&n::vp_task_b); }\n");
  write("s.toml",
        "format = 1\ncore0.program = 'p.c'\ncore1 = { program = 'q.cpp', repeat = true }\n"
        "tasks.b = { core = 1, deadline = 400 }\n[runs.alone]\ncore1.program = 'idle'\n[runs.both]\n");
  const Exited exited = run({"--scenario", "s.toml"});
  ASSERT_EQ(exited.code, 0) << exited.err;
  EXPECT_FALSE(result("alone")["tasks"].contains("b"));
  EXPECT_GT(result("both")["tasks"]["b"]["jobs"], 2);
  EXPECT_EQ(result("both")["tasks"]["b"]["deadline"], 400);
}

TEST_F(Tasks, CompareGuardsTheDeadlines) {
  const char* body = "vp_job_release(A); spin(300); vp_job_complete(A);";
  ASSERT_EQ(run_program(body).code, 0);
  ASSERT_EQ(VpProcess({"compare", "--refresh", "kept", "o"}).wait().code, 0);
  ASSERT_EQ(run_program(body, {"tasks.a.deadline=200"}).code, 0);
  const Exited compared = VpProcess({"compare", "kept", "o"}).wait();
  EXPECT_EQ(compared.code, 1);
  EXPECT_THAT(compared.out, ContainsRegex("tasks.a.missed_deadlines +0 +1 .*REGRESSED"));
}

TEST_F(Tasks, MarksThatCannotBeRightFailTheRun) {
  for (const auto& [body, message] :
       {std::pair("vp_job_complete(A);", "the task 'a' completed a job that was never released"),
        {"vp_job_release_at(A, 1000000); vp_job_complete(A);", "whose release is only at cycle 2,000,000"},
        {"vp_job_release_at(A, -5);", "released a job before the reset"}}) {
    const Exited exited = run_program(body);
    EXPECT_EQ(exited.code, 1);
    EXPECT_THAT(exited.err, HasSubstr(message));
  }
  EXPECT_THAT(run({"--program", kUnmarked}, {"tasks.t.period=6000", "tasks.t.start=loop", "tasks.t.end=done"}).err,
              HasSubstr("check its period"));
}

TEST_F(Tasks, MistakesShowBeforeTheRun) {
  write_program("vp_job_skip(A);");
  for (const auto& [text, message] : {
           std::pair("tasks.t = { period = 0 }", "tasks.t.period cannot be 0"),
           {"tasks.t = { perod = 1 }", "tasks.t.period"},
           {"[tasks]\nperiod = 9", "as in tasks.control.period"},
           {"tasks.1t = { period = 1 }", "as you would a variable"},
           {"tasks.t = { end = 'main' }", "has no period"},
           {"tasks.t = { period = 9 }", "exactly one of tasks.t.end and tasks.t.function"},
           {"tasks.t = { period = 9, end = 'mian' }", "no function or label 'mian', which 'tasks.t.end' names"},
           {"tasks.t = { period = 9, end = 'main' }\ntasks.u = { period = 9, end = 'main' }", "the same symbol"},
           {"tasks.a = { period = 9, end = 'main' }", "which keys describe too"},
           {"tasks.b.deadline = 9", "no program declares the task 'b'"},
           {"core1.program = 'p.c'", "two cores declare the task 'a'"},
           {"[[expect]]\nvalue = 'main.tasks.a.worst_respons'\nmax = 1", "tasks.a.worst_response"},
       }) {
    write("s.toml", std::string("format = 1\ncore0.program = 'p.c'\n") + text);
    const Exited exited = run({"--scenario", "s.toml"});
    EXPECT_EQ(exited.code, 2) << text;
    EXPECT_THAT(exited.err, HasSubstr(message));
  }
  write("p.c", "#include <vp/task.h>\nVP_TASK(a, 0);\nint main(void) { vp_job_skip(&vp_task_a); }\n");
  EXPECT_THAT(run({"--program", "p.c"}).err, HasSubstr("no deadline above 0"));
}

}  // namespace
}  // namespace vp
