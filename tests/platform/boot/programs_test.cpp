// The three programs of firmware/board, against the simulator's own tallies.
#include "common/text.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "tests/platform/boot/board_run.h"

namespace vp::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;

using Row = std::vector<std::string>;

/// The lines of the console that have so many fields, but for the headers.
std::vector<Row> rows_of(const std::string& console, std::size_t fields) {
  std::vector<Row> rows;
  for (const std::string_view line : split(console, '\n')) {
    const std::vector<std::string_view> cells = split(line, ',');
    if (cells.size() == fields && std::isdigit(line.back()) != 0) rows.emplace_back(cells.begin(), cells.end());
  }
  return rows;
}

/// What the simulator saw of each call of a function on core 0.
class CallTally final : public CoreObserver {
 public:
  struct Call {
    double cycles = 0;
    std::array<double, 4> requests{};
    double read_latency = 0;
  };

  CallTally(const Image& program, const std::string& function)
      : entry_(program.find(function)->address), exit_(program.find(function + "_exit")->address) {}

  void attach(Soc& soc) {
    soc_ = &soc;
    soc.core(0).tile.add_observer(*this);
  }

  void on_commit(const Commit& commit, Cycle now) override {
    if (commit.pc != entry_ && commit.pc != exit_) return;
    if (commit.pc == entry_) calls.emplace_back();
    const double sign = commit.pc == entry_ ? -1 : 1;
    const auto& traffic = soc_->core(0).tally.counts();
    const CoreTally tally = {.llc_reads = traffic.requests[kRead],
                             .llc_writes = traffic.requests[kWrite],
                             .mem_reads = soc_->memory_tally.requests(0, kRead),
                             .mem_writes = soc_->memory_tally.requests(0, kWrite)};
    const std::array counts = {tally.llc_reads, tally.llc_writes, tally.mem_reads, tally.mem_writes};
    Call& call = calls.back();
    call.cycles += sign * static_cast<double>(now);
    call.read_latency += sign * static_cast<double>(soc_->core(0).tally.counts().read_latency_sum);
    for (std::size_t kind = 0; kind < counts.size(); ++kind) call.requests[kind] += sign * counts[kind];
  }

  std::vector<Call> calls;

 private:
  Address entry_;
  Address exit_;
  Soc* soc_ = nullptr;
};

struct ProfiledRun {
  ProfiledRun(const RunConfig& config, const std::string& function) {
    const PreparedRun run = prepare_runs({config}).front();
    CallTally tally(run.plan->images.front(), function);
    const FreshKernel kernel;
    const ScratchFolder folder;
    result = simulate(run, folder.path(),
                      {.console = [this](std::string_view text) { console += text; },
                       .progress = {},
                       .attach = [&tally](Soc& soc) { tally.attach(soc); }});
    calls = tally.calls;
  }

  RunResult result;
  std::string console;
  std::vector<CallTally::Call> calls;
};

/// The PE sees a milestone up to one turn of its polling loop late.
constexpr double kPollCycles = 20;

/// Replays the board's arithmetic on the log, and returns the sums of its four counts.
std::array<double, 4> check_log(const std::vector<Row>& rows) {
  constexpr std::array<std::int64_t, 4> kWeights = {10000, 0, 6120, 4400};
  std::array<double, 4> sums{};
  std::int64_t bucket = 344000;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const Row& row = rows[index];
    const bool was_halted = bucket < 0;
    bucket += 172000;
    for (std::size_t kind = 0; kind < sums.size(); ++kind) {
      bucket -= kWeights[kind] * std::stoll(row[1 + kind]);
      sums[kind] += std::stod(row[1 + kind]);
    }
    bucket = std::min<std::int64_t>(bucket, 344000);
    const char* decision = was_halted == (bucket < 0) ? "-" : was_halted ? "R" : "H";
    EXPECT_EQ(std::tuple(row[0], row[5], row[6]), std::tuple(std::to_string(index), decision, std::to_string(bucket)));
    if (testing::Test::HasFailure()) break;
  }
  return sums;
}

TEST(BoardRegulationTest, HoldsCore0ToItsBudgetAndLogsWhatItDid) {
  const BoardPrograms programs;
  const GuestRun run(on_board(programs["regulation.elf"], {"core0.begin=run_stages"}));
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  EXPECT_THAT(run.result.warnings, testing::IsEmpty());
  const std::string console = run.file("console.txt");
  EXPECT_THAT(console, testing::StartsWith("PE started, PC error 0\n"));
  EXPECT_THAT(console, HasSubstr("\niter,llc_rd,llc_wr,mem_rd,mem_wr,decision,token\n0,"));

  const std::vector<Row> rows = rows_of(console, 7);
  const double periods = static_cast<double>(run.result.measured_cycles) / 2000;
  EXPECT_THAT(static_cast<double>(rows.size()), AllOf(Ge(0.98 * periods), Le(periods + 1)));
  // What comes between the loads of the counters and their clearing is lost, and so is the last period.
  const std::array<double, 4> logged = check_log(rows);
  const CoreTally& tally = run.result.cores[0].measured;
  const std::array counted = {tally.llc_reads, tally.llc_writes, tally.mem_reads, tally.mem_writes};
  for (std::size_t kind = 0; kind < counted.size(); ++kind) {
    EXPECT_THAT(logged[kind] / counted[kind], AllOf(Ge(0.95), Le(1.001))) << kind;
  }
  // Only the stage beyond the LLC's window writes to DRAM.
  EXPECT_NEAR(tally.mem_writes, tally.llc_writes / 3.0, tally.llc_writes / 30.0);
  EXPECT_NEAR(bandwidth_of(run.result, 0), 25, 1.5);

  // Its handler returns to a wfi, and the program loads the firmware itself.
  const Regulation regulation = regulation_of(run.result, 0).value();
  const auto logged_halts = std::ranges::count_if(rows, [](const Row& row) { return row[5] == "H"; });
  EXPECT_NEAR(static_cast<double>(regulation.halts), static_cast<double>(logged_halts), 1);
  EXPECT_EQ(regulation.period, 2000U);
  const double own_longest = std::stod(console.substr(console.find("longest poll ") + 13));
  EXPECT_NEAR(static_cast<double>(regulation.loop_cycles), own_longest, 30);
}

TEST(BoardRegulationTest, AlsoHaltsTheHartsThatCameFromTheRom) {
  const BoardPrograms programs({"-DPASSES=1", "-DSTRESSOR_LINES=8192"});
  for (const char* errata : {"apmu.errata=true", "apmu.errata=false"}) {
    SCOPED_TRACE(errata);
    const GuestRun run(on_board(programs["regulation.elf"], {"core0.begin=run_stages", errata}));
    ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
    EXPECT_THAT(run.file("console.txt"), ContainsRegex("commands( [1-9][0-9]*){4}\n"));
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) EXPECT_NEAR(bandwidth_of(run.result, core), 25, 1.5);
  }
}

TEST(BoardProfilingTest, MeasuresEachCallAloneAndContended) {
  const BoardPrograms programs;
  const ProfiledRun run(on_board(programs["profiling.elf"]), "pad_image");
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << testing::PrintToString(run.result.diagnosis);
  std::vector<Row> rows = rows_of(run.console, 11);
  std::erase_if(rows, [](const Row& row) { return row[1] == "total"; });
  ASSERT_EQ(rows.size(), 16U);
  ASSERT_EQ(run.calls.size(), 16U);

  // The PE takes some 150 cycles to read its counters, in which the core can make a few requests.
  constexpr double kRequestsMeanwhile = 4;
  for (std::size_t call = 0; call < rows.size(); ++call) {
    SCOPED_TRACE(call);
    const CallTally::Call& truth = run.calls[call];
    EXPECT_NEAR(std::stod(rows[call][2]), truth.cycles, kPollCycles);
    for (std::size_t kind = 0; kind < truth.requests.size(); ++kind)
      EXPECT_NEAR(std::stod(rows[call][5 + kind]), truth.requests[kind], kRequestsMeanwhile);
    EXPECT_NEAR(std::stod(rows[call][9]), truth.read_latency, 0.03 * truth.read_latency);
  }
  EXPECT_GT(run.calls[15].read_latency, 2 * run.calls[7].read_latency);
}

std::string check_evu_test(const RunConfig& config) {
  const ProfiledRun run(config, "spin");
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << testing::PrintToString(run.result.diagnosis);
  EXPECT_THAT(run.console, AllOf(HasSubstr("entries 16, exits 16\n"), testing::EndsWith("PASS\n")));
  const std::vector<Row> rows = rows_of(run.console.substr(run.console.find("call,")), 2);
  EXPECT_EQ(rows.size(), 16U);
  for (std::size_t call = 0; call < rows.size(); ++call)
    EXPECT_NEAR(std::stod(rows[call][1]), run.calls.at(call).cycles, kPollCycles) << call;
  return run.console;
}

TEST(BoardEvuTest, SeesEveryCallWhileTwoHartsStayInTheRom) {
  const BoardPrograms programs;
  EXPECT_THAT(check_evu_test(on_board(programs["evu_test.elf"])), HasSubstr("PC error 0\n"));
  EXPECT_THAT(check_evu_test(on_board(programs["evu_test.elf"], {"apmu.errata=false"})), HasSubstr("PC error 4\n"));
}

TEST(BoardEvuTest, GivesTheSameOnTheRtl) {
  const BoardPrograms programs;
  EXPECT_EQ(check_evu_test(on_board(programs["evu_test.elf"], {"fidelity=rtl"})),
            check_evu_test(on_board(programs["evu_test.elf"])));
}

}  // namespace
}  // namespace vp::test
