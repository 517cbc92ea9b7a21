// What the command concludes from gaps, drift, repeats and the platform's own runs.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ConeVerdicts : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write("le.fdl", "FLOW { incr b; switch S { Y => incr a; N => pass; }; }");
    write("eq.fdl", "FLOW { incr a; incr b; }");
  }

  static Exited check(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"cone", "check"});
    return VpProcess(arguments).wait();
  }

  static std::string repeated(std::string_view row, int times) {
    std::string text;
    while (times-- > 0) text += row;
    return text;
  }

  /// A stored run whose totals break a == b by 20, all in one sample.
  static void write_run(const std::string& description) {
    write("out/main/counters.csv", "a,b\n" + repeated("500,500\n", 30) + "520,500\n");
    write("out/results.json", R"({"runs": {"main": )" + description + "}}");
  }
};

TEST_F(ConeVerdicts, AnEmptyCellCostsOnlyItsRow) {
  std::string table = "a,b\n";
  for (int i = 0; i < 30; ++i) table += fmt::format("{},{}\n", 1900 + i * 53 % 200, 900 + i * 37 % 200);
  write("data.csv", table + ",5\n");
  const Exited exited = check({"le.fdl", "data.csv"});
  EXPECT_EQ(exited.code, 1);
  EXPECT_THAT(exited.out, AllOf(HasSubstr("t test of the mean; fails in 30 of 30"), HasSubstr("missing from 1 of 31")));
}

TEST_F(ConeVerdicts, DataThatCouldRefuteNothingAreInconclusive) {
  write("data.csv", "a\n5\n6\n7\n");
  const Exited exited = check({"le.fdl", "data.csv"});
  EXPECT_EQ(exited.code, 3);
  EXPECT_THAT(exited.out, HasSubstr("untested: a <= b"));
}

TEST_F(ConeVerdicts, ExactHonoursRequestsInFlightAndSaysWhatItWouldHaveFound) {
  write("data.csv", "a,b\n" + repeated("10,10\n", 9) + "10,9\n");
  EXPECT_EQ(check({"eq.fdl", "data.csv", "--exact"}).code, 1);
  const Exited exited = check({"eq.fdl", "data.csv", "--exact", "--in-flight", "4"});
  EXPECT_EQ(exited.code, 0);
  EXPECT_THAT(exited.out, HasSubstr("tightest: a == b, where a steady violation by 9 (4.52% of its terms)"));
  const auto json = nlohmann::json::parse(check({"eq.fdl", "data.csv", "--exact", "--in-flight", "4", "--json"}).out);
  EXPECT_EQ(json["observations"][0]["sensitivity"],
            (nlohmann::json{{"text", "a == b"}, {"excess", 9}, {"terms", 199}}));
}

TEST_F(ConeVerdicts, AnOffsetThatWandersIsInconclusive) {
  std::string table = "a,b\n";
  int b = 900'000;
  for (const int offset :
       {70, 74, 119, 101, 49, 33, 9, 71, 111, 122, 148, 196, 174, 134, 218, 164, 162, 201, 184, 224}) {
    b += 7919 * offset % 20'000;
    table += fmt::format("{},{}\n", b - 100 * offset, b);
  }
  write("data.csv", table);
  const Exited exited = check({"eq.fdl", "data.csv"});
  EXPECT_EQ(exited.code, 3);
  EXPECT_THAT(exited.out, AllOf(HasSubstr("samples would settle it"), HasSubstr("in doubt: a == b")));
}

TEST_F(ConeVerdicts, AFewBurstsOfOneCounterAreInconclusive) {
  write("data.csv", "a,b\n12,0\n100,0\n100,0\n70,0\n" + repeated("0,0\n", 35) + "7,0\n");
  EXPECT_EQ(check({"eq.fdl", "data.csv"}).code, 3);
}

TEST_F(ConeVerdicts, RepeatsAreJudgedByPerfsStandardErrors) {
  const auto check_repeats = [&](int a) {
    write("perf.csv", fmt::format("{},,a,1.00%,1000000000,100.00,,\n1000000,,b,1.00%,1000000000,100.00,,\n", a));
    return check({"le.fdl", "perf.csv"});
  };
  const Exited far = check_repeats(5'000'000);
  EXPECT_EQ(far.code, 1);
  EXPECT_THAT(far.out, HasSubstr("(66.3 standard errors); t test with perf's standard errors"));
  EXPECT_EQ(check_repeats(1'100'000).code, 3);
  EXPECT_EQ(check_repeats(1'010'000).code, 0);
}

TEST_F(ConeVerdicts, ARunsFolderGetsTheVerdictOfItsValidation) {
  write("reads.fdl", "FLOW { incr l1d_miss; incr llc_read_data; }");
  // Load-reserved accesses go past the L1, and are no miss.
  write("burst.c", R"c(static volatile long buffer[8 * 1024], word;
int main(void) {
  long sum = 0, value;
  for (int i = 0; i < 1024; i++) sum += buffer[8 * i];
  for (int i = 0; i < 30; i++) __asm__ volatile("lr.d %0, (%1)" : "=r"(value) : "r"(&word));
  return sum;
})c");
  write("burst.toml",
        "format = 1\ncore0.program = 'burst.c'\nsample.cycles = 2000\n[[validate]]\nmodel = 'reads.fdl'\n");
  ASSERT_EQ(VpProcess({"--scenario", "burst.toml", "--fidelity", "fast", "--out", "out"}).wait().code, 1);
  const auto validation = nlohmann::json::parse(read("out/results.json"))["validations"][0];
  EXPECT_EQ(validation["violations"][0]["excess"], 30);

  for (const char* data : {"out", "out/main", "out/main/.", "out/main/counters.csv"}) {
    const auto checked = nlohmann::json::parse(check({"reads.fdl", data, "--json"}).out)["observations"][0];
    EXPECT_EQ(checked["violations"], validation["violations"]) << data;
  }
  EXPECT_EQ(VpProcess({"cone", "explore", "reads.fdl", "out"}).wait().code, 1);

  std::filesystem::remove("out/results.json");
  EXPECT_THAT(check({"reads.fdl", "out/main"}).err, HasSubstr("its counts are taken as noisy"));
}

TEST_F(ConeVerdicts, MultiplexedPartialAndBoardCountsAreNotExact) {
  const auto code_of = [&](std::string_view fidelity, int multiplex, std::string_view partial) {
    write_run(fmt::format(
        R"({{"fidelity": "{}", "config": {{"sample.multiplex_cycles": {}}}, "wrapped_latencies": {{"{}": 1}}}})",
        fidelity, multiplex, partial));
    return check({"eq.fdl", "out"}).code;
  };
  EXPECT_EQ(code_of("rtl", 0, "latency"), 1);
  EXPECT_EQ(code_of("rtl", 100, "latency"), 0);
  EXPECT_EQ(code_of("rtl", 0, "b"), 0);
  EXPECT_EQ(code_of("board", 0, "latency"), 0);
}

}  // namespace
}  // namespace vp
