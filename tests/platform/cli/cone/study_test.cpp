// `vp cone check` with several models or observations, through the real program.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "common/text.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class ConeStudyTest : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write("ab.fdl", "FLOW { incr b; switch S { No => pass; Yes => incr a; }; }");
    write("ca.fdl", "FLOW { incr c; switch S { No => pass; Yes => incr a; }; }");
    write("both.fdlm4", "FLOW { switch S { No => pass; Yes => incr a; }; incr c; incr b; }");
    write("data/fits.csv", table(100, 500, 500));
    write("data/few_b.csv", table(600, 500, 900));
  }

  /// Forty samples, which have the same noise in all three counters.
  static std::string table(int a, int b, int c) {
    std::string text = "a,b,c\n";
    for (int i = 0; i < 40; ++i) text += fmt::format("{},{},{}\n", a + i * 7 % 5, b + i * 7 % 5, c + i * 7 % 5);
    return text;
  }

  static Exited check(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"cone", "check"});
    return VpProcess(std::move(arguments)).wait();
  }

  static json answer(std::vector<std::string> models, const std::vector<std::string>& data) {
    models.insert(models.end(), data.begin(), data.end());
    models.emplace_back("--json");
    return json::parse(check(models).out);
  }

  static json expect_as_alone(const std::vector<std::string>& models, const std::vector<std::string>& data) {
    json together = answer(models, data)["models"];
    EXPECT_EQ(together.size(), models.size());
    for (std::size_t i = 0; i < models.size(); ++i) EXPECT_EQ(together[i], answer({models[i]}, data)) << models[i];
    return together;
  }
};

TEST_F(ConeStudyTest, SeveralModelsLeadWithTheirMatrixAndHowOftenEachConstraintBreaks) {
  const Exited exited = check({"ab.fdl", "ca.fdl", "both.fdlm4", "data/fits.csv", "data/few_b.csv"});
  EXPECT_EQ(exited.code, 1) << exited.err;
  EXPECT_THAT(exited.out, StartsWith("Model       Refuted  fits  few_b\n"
                                     "ab.fdl      1 of 2   .     X\n"
                                     "ca.fdl      0 of 2   .     .\n"
                                     "both.fdlm4  1 of 2   .     X\n"));
  EXPECT_THAT(exited.out,
              AllOf(HasSubstr("1 of 2      1 of 3  a <= b\n"), HasSubstr("ab.fdl on data/few_b.csv: refuted"),
                    EndsWith("3 models on 2 observations: 2 refuted, 0 inconclusive, 1 consistent\n")));
}

TEST_F(ConeStudyTest, OneModelLeadsWithItsConstraintsAndShowsWhereTheyWereNotTested) {
  write("data/no_b.csv", "a,c\n1,5\n");
  EXPECT_THAT(check({"ab.fdl", "data/fits.csv", "data/few_b.csv", "data/no_b.csv", "--exact"}).out,
              StartsWith("Constraint       Refuted  fits  few_b  no_b\n"
                         "the whole model  1 of 3   .     X      ?\n"
                         "a <= b           1 of 2   .     X      ?\n"));
  EXPECT_THAT(check({"ab.fdl", "data/few_b.csv"}).out, StartsWith("data/few_b.csv: refuted"));
}

TEST_F(ConeStudyTest, AConstraintIsConsistentOnlyWhereItWasTestedOrFollows) {
  write("chain.fdl", "FLOW { incr c; switch S { N => done; Y => incr b; }; switch T { N => done; Y => incr a; }; }");
  write("p1.csv", "a,c\n900,100\n");
  write("p2.csv", "a,b,c\n900,50,100\n");
  write("p3.csv", "a,b,c\n1,2,3\n");
  write("p4.csv", "a,b,c\n1,5,3\n");
  const std::vector<std::string> data = {"p1.csv", "p2.csv", "p3.csv", "p4.csv", "--exact", "--report", "r.html"};
  std::vector<std::string> arguments = data;
  arguments.insert(arguments.begin(), "chain.fdl");
  EXPECT_THAT(check(arguments).out, HasSubstr("a <= c           1 of 2   X   ?   .   ?\n"
                                              "a <= b           1 of 3   ?   X   .   .\n"));
  EXPECT_THAT(read("r.html"), AllOf(HasSubstr("p2: inconclusive"), HasSubstr("is broken in 1 of 2 observations")));
  EXPECT_EQ(answer({"chain.fdl"}, data)["broken"][0]["inconclusive"], json({1, 3}));
  arguments.insert(arguments.begin(), "chain.fdl");
  EXPECT_THAT(check(arguments).out, HasSubstr("1 of 2      2 of 2  a <= c\n"));
}

TEST_F(ConeStudyTest, EachModelGetsTheAnswerThatItGetsAlone) {
  write("upper.fdl", "FLOW { incr B; switch S { No => pass; Yes => incr A; }; }");
  write("data/gaps.csv", table(600, 500, 550) + "600,,550\n,500,550\n");
  write("data/repeats.csv", "5000,,a,1.00%,1000,100.00,,\n1000,,b,2.00%,1000,100.00,,\n4990,,c,30.00%,1000,100.00,,\n");
  write("ba.fdl", "FLOW { switch S { No => pass; Yes => incr a; }; incr b; }");
  expect_as_alone({"ca.fdl", "ab.fdl", "both.fdlm4", "upper.fdl", "ba.fdl"},
                  {"data/fits.csv", "data/few_b.csv", "data/gaps.csv", "data/repeats.csv"});

  // What the reader did to a difference belongs to that counter, wherever a model has it. It excuses only a high total.
  write("deficit.csv", "x,y,b\n1000,0,1200\n5,5,0\n0,300,0\n");
  write("b_in_a.fdl", "FLOW { incr a; switch S { No => pass; Yes => incr b; }; }");
  write("a_last.fdl", "FLOW { switch S { No => pass; Yes => incr b; }; incr a; }");
  const json both = answer({"b_in_a.fdl", "a_last.fdl"}, {"deficit.csv", "--exact", "--map", "a=x - y"})["models"];
  EXPECT_EQ(both[0]["verdict"], "refuted");
  EXPECT_EQ(both[1]["verdict"], "refuted");
  write("high.csv", "x,y,b\n1000,0,800\n0,300,0\n");
  const json excused = answer({"ab.fdl", "ba.fdl"}, {"high.csv", "--exact", "--map", "a=x - y"})["models"];
  EXPECT_EQ(excused[0]["verdict"], "consistent");
  EXPECT_EQ(excused[1]["verdict"], "consistent");

  // One model's columns are empty.
  write("empty.csv", "a,b,c\n1,9,\n2,9,\n");
  write("c.fdl", "FLOW { incr c; }");
  const json beside = answer({"ab.fdl", "c.fdl"}, {"empty.csv", "--exact"})["models"];
  EXPECT_EQ(beside[0]["verdict"], "consistent");
  EXPECT_EQ(beside[1]["verdict"], "inconclusive");

  // Two models spell one name differently.
  write("bar.fdl", "FLOW { incr b; switch S { No => pass; Yes => incr l1_miss; }; }");
  write("dot.fdl",
        "FLOW { incr b; switch S { No => pass; Yes => incr l1.miss; }; switch T { No => pass; Yes => incr c; }; }");
  for (const std::string name : {"l1_miss", "l1-miss"}) {
    write("spelt.csv", name + table(900, 500, 10).substr(1));
    EXPECT_EQ(expect_as_alone({"bar.fdl", "dot.fdl"}, {"spelt.csv"})[1]["verdict"], "refuted");
  }

  // The other model's counters have no standard errors, no total in the last row, or gaps of their own.
  write("cd.fdl", "FLOW { incr d; switch S { No => pass; Yes => incr c; }; }");
  write("mixed.csv", "5000000,,a,1.00%,9,100.00,,\n1000000,,b,1.00%,9,100.00,,\n7,,c,9,100.00,,\n9,,d,9,100.00,,\n");
  write("total.csv", "a,b,c,d\n100,200,1,5\n100,200,1,5\n100,200,1,5\n300,600,1,5\n");
  expect_as_alone({"ab.fdl", "cd.fdl"}, {"mixed.csv", "total.csv"});
  std::string steps;
  std::string gaps = "a,b";
  for (int i = 0; i < 12; ++i) {
    steps += fmt::format("incr c{}; ", i);
    gaps += fmt::format(",c{}", i);
  }
  std::mt19937 random(1);
  for (int i = 0; i < 40000 * 14; ++i) {
    gaps += i % 14 == 0 ? '\n' : ',';
    if (random() % 2 == 0) gaps += std::to_string((i % 14 == 0 ? 520 : 500) + random() % 10);
  }
  write("twelve.fdl", "FLOW { " + steps + "}");
  write("gaps.csv", gaps);
  expect_as_alone({"ab.fdl", "twelve.fdl"}, {"gaps.csv"});

  // The name that --map takes from a counter of one model is still that counter's in the other.
  write("bx.fdl", "FLOW { incr b; switch S { No => pass; Yes => incr x; }; }");
  write("abx.fdl",
        "FLOW { incr b; switch S { No => pass; Yes => incr a; }; switch T { No => pass; Yes => incr x; }; }");
  write("x.csv", "x,b\n900,100\n");
  const json mapped = answer({"bx.fdl", "abx.fdl"}, {"x.csv", "--exact", "--map", "a=x"})["models"];
  EXPECT_EQ(mapped[0], answer({"bx.fdl"}, {"x.csv", "--exact"}));
  EXPECT_EQ(mapped[1], answer({"abx.fdl"}, {"x.csv", "--exact", "--map", "a=x"}));
}

TEST_F(ConeStudyTest, AFileWithOnlyTheCountersOfAnotherModelIsInconclusive) {
  write("xy.fdl", "FLOW { incr x; incr y; }");
  write("perf.csv", "1,,a,9,100.00,,\n5,,b,9,100.00,,\n");
  write("by.csv", "program,a,b\nbfs,1,9\nmcf,2,9\n");
  const std::vector<std::vector<std::string>> cases = {
      {"data/fits.csv"}, {"perf.csv"}, {"by.csv", "--by", "program"}, {"data/fits.csv", "--map", "y=z"}};
  for (std::vector<std::string> data : cases) {
    data.emplace_back("--exact");
    const json models = answer({"xy.fdl", "ab.fdl"}, data)["models"];
    EXPECT_EQ(models[0]["verdict"], "inconclusive") << data[0];
    EXPECT_EQ(models[0]["observations"].back()["reason"], "the data hold none of the model's counters");
    EXPECT_EQ(models[1]["verdict"], "consistent") << data[0];
  }
  write("apart.csv", "program,a,b,x,y\nbfs,9,1,,\nmcf,,,1,2\n");
  EXPECT_THAT(check({"xy.fdl", "ab.fdl", "apart.csv", "--by", "program", "--exact"}).out,
              HasSubstr("bfs  mcf\nxy     1 of 2   ?    X\nab     1 of 2   X    ?\n"));
  write("neither.csv", "p,q\n1,2\n");
  EXPECT_EQ(check({"xy.fdl", "ab.fdl", "neither.csv"}).code, 2);
  EXPECT_THAT(check({"xy.fdl", "ab.fdl", "perf.csv", "--map", "q=a"}).err, HasSubstr("no counter 'q'"));
}

TEST_F(ConeStudyTest, AWarningThatSeveralModelsShareIsPrintedOnce) {
  write("total.csv", "a,b,c\n1,2,3\n1,2,3\n1,2,3\n3,6,9\n");
  const std::string alone = check({"ab.fdl", "total.csv"}).err;
  EXPECT_THAT(alone, HasSubstr("warning"));
  EXPECT_EQ(check({"ab.fdl", "ca.fdl", "total.csv"}).err, alone);
}

TEST_F(ConeStudyTest, JsonCountsAConstraintOnceWhateverTheOrderOfAModelsCounters) {
  write("bc.fdl", "FLOW { incr b; incr c; }");
  write("cb.fdl", "FLOW { incr c; incr b; }");
  write("data/few_c.csv", table(0, 900, 500));
  const json answer = json::parse(
      check({"bc.fdl", "ca.fdl", "cb.fdl", "data/few_b.csv", "data/fits.csv", "data/few_c.csv", "--json"}).out);
  ASSERT_EQ(answer["broken"].size(), 1U);
  EXPECT_EQ(answer["broken"][0]["models"], json({0, 2}));
  EXPECT_EQ(answer["broken"][0]["observations"], json({0, 2}));
  EXPECT_EQ(answer["models"][0]["verdict"], "refuted");
  EXPECT_EQ(answer["models"][1]["verdict"], "consistent");
  EXPECT_EQ(answer["models"][1]["broken"], json::array());
}

TEST_F(ConeStudyTest, ANameThatIsMappedForOneModelStillServesAnother) {
  write("xb.fdl", "FLOW { incr b; switch S { No => pass; Yes => incr x; }; }");
  EXPECT_THAT(check({"xb.fdl", "ab.fdl", "data/few_b.csv", "--map", "x=a"}).out, HasSubstr("observation: 2 refuted"));
}

TEST_F(ConeStudyTest, TheWorkloadsOfOneTableGoByTheirOwnNames) {
  write("data/all.csv", "program,a,b\nbfs.x,1,9\n429/mcf.x,9,1\n");
  EXPECT_THAT(check({"ab.fdl", "data/all.csv", "--by", "program", "--exact"}).out,
              StartsWith("Constraint       Refuted  bfs.x  429/mcf.x\nthe whole model  1 of 2   .      X\n"));
}

TEST_F(ConeStudyTest, APipeServesAllModels) {
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  const std::jthread writer([] { write("pipe", table(600, 500, 900)); });
  EXPECT_THAT(check({"ab.fdl", "ca.fdl", "pipe"}).out, HasSubstr("\nab     1 of 1   X\nca     0 of 1   .\n"));
}

TEST_F(ConeStudyTest, ACopiedPipeKeepsItsNameInMessages) {
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  const std::jthread writer([] { write("pipe", "a,b,c\n1,2,3\n1,2,-3\n"); });
  EXPECT_THAT(check({"ab.fdl", "ca.fdl", "pipe"}).err, HasSubstr("pipe:3:"));
}

TEST_F(ConeStudyTest, TheExitCodeIsZeroOnlyIfAllModelsAreConsistent) {
  EXPECT_EQ(check({"ab.fdl", "ca.fdl", "data/fits.csv"}).code, 0);
  EXPECT_EQ(check({"ca.fdl", "ab.fdl", "data/few_b.csv"}).code, 1);
  EXPECT_EQ(check({"ca.fdl", "haswell", "data/few_b.csv"}).code, 3);
}

TEST_F(ConeStudyTest, DataStayDataWhateverTheirName) {
  write("counts.fdl", table(100, 500, 500));
  write("haswell/counters.csv", table(100, 500, 500));
  write("tutorial", table(100, 500, 500));
  EXPECT_THAT(check({"ab.fdl", "counts.fdl", "haswell", "tutorial"}).out, HasSubstr("\n3 observations: 0 refuted"));
}

TEST_F(ConeStudyTest, AFeatureIsOnInTheModelsThatHaveIt) {
  write("family.fdl",
        "FEATURES { Free; } FLOW { switch S { B => incr b; Both => incr a; incr b; A if Free => incr a; }; }");
  const json answer = json::parse(check({"ab.fdl", "family.fdl", "data/few_b.csv", "--feature", "free", "--json"}).out);
  EXPECT_EQ(answer["models"][0]["verdict"], "refuted");
  EXPECT_EQ(answer["models"][1]["model"], "family.fdl with Free");
  EXPECT_THAT(check({"ab.fdl", "family.fdl", "data/few_b.csv", "--feature", "Fre"}).err,
              AllOf(HasSubstr("none of the models has a feature 'Fre'"), HasSubstr("did you mean 'Free'?")));
}

TEST_F(ConeStudyTest, MistakesAreRefusedAndCostNoFile) {
  const auto before = contents(".");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"ab.fdl", "ca.fdl"}, "DATA is missing"},
      {{"ab.fdl", "absent.fdl", "data/fits.csv"}, "there is no model file or built-in model 'absent.fdl'"},
      {{"ab.fdl", "haswel", "data/fits.csv"}, "did you mean 'haswell'?"},
      {{"ab.fdl", "--report", "data/few_b.csv", "data/fits.csv"}, "end the name in .html"},
      {{"ab.fdl", "data/fits.csv", "--report", "absent/r.html"}, "cannot write the file"},
  };
  for (const auto& [arguments, message] : cases) {
    const Exited exited = check(arguments);
    EXPECT_EQ(exited.code, 2) << message;
    EXPECT_EQ(exited.out, "");
    EXPECT_THAT(exited.err, HasSubstr(message));
  }
  EXPECT_EQ(contents("."), before);
}

TEST_F(ConeStudyTest, ALargeStudyFitsATerminalAndABoundedReport) {
  std::vector<std::string> arguments = {"--exact", "--report", "r.html"};
  std::string signs;
  for (int i = 1; i <= 3; ++i) {
    arguments.push_back(fmt::format("m{}.fdl", i));
    write(arguments.back(), read("ab.fdl"));
  }
  for (int i = 1; i <= 160; ++i) {
    arguments.push_back(fmt::format("data/workload_{}.csv", i));
    write(arguments.back(), i % 7 == 0 ? "a,b\n9,1\n" : "a,b\n1,9\n");
    signs += i % 7 == 0 ? 'X' : '.';
  }
  const Exited exited = check(arguments);
  std::string shown;
  for (const std::string_view line : split(exited.out, '\n')) {
    EXPECT_LE(line.size(), 100U) << line;
    if (line.starts_with("m2 ")) shown += line.substr(line.find("of 160") + 6);
  }
  std::erase(shown, ' ');
  EXPECT_EQ(shown, signs);
  EXPECT_THAT(exited.out, HasSubstr("154 workload_154"));
  EXPECT_THAT(read("r.html"), AllOf(HasSubstr("Shown: 150 of 160 observations"), HasSubstr("workload_154: refuted"),
                                    HasSubstr("Shown: 8 of 22 observations"), Not(HasSubstr("workload_160"))));
}

TEST_F(ConeStudyTest, AFewColumnsWithLongNamesHaveANumberEach) {
  std::vector<std::string> arguments = {"ab.fdl", "--exact"};
  for (const char letter : {'x', 'y', 'z'}) {
    arguments.push_back(std::string(30, letter) + ".csv");
    write(arguments.back(), letter == 'y' ? "a,b\n9,1\n" : "a,b\n1,9\n");
  }
  EXPECT_THAT(check(arguments).out, AllOf(StartsWith("Constraint       Refuted  1  2  3\n"
                                                     "the whole model  1 of 3   .  X  .\n"),
                                          HasSubstr("2 " + std::string(30, 'y'))));
}

TEST_F(ConeStudyTest, OneSampleHasNoChartOverTime) {
  write("one.csv", "a,b\n9,1\n");
  EXPECT_EQ(check({"ab.fdl", "one.csv", "--exact", "--report", "r.html"}).code, 1);
  EXPECT_THAT(read("r.html"), AllOf(HasSubstr("The data against the cone"), Not(HasSubstr("Excess over time"))));
}

TEST_F(ConeStudyTest, TheReportSaysWhyItHasNoDrawing) {
  std::string steps;
  for (int i = 0; i < 600; ++i) steps += "incr a; ";
  write("long.fdl", "FLOW { incr b; " + steps + "}");
  EXPECT_EQ(check({"long.fdl", "data/fits.csv", "--report", "long.html"}).code, 1);
  EXPECT_THAT(read("long.html"), AllOf(HasSubstr("more than the limit of 500"), HasSubstr("Excess over time")));

  const std::string path = std::getenv("PATH");
  setenv("PATH", "data", 1);
  const Exited exited = check({"ab.fdl", "data/few_b.csv", "--report", "r.html"});
  setenv("PATH", path.c_str(), 1);
  EXPECT_EQ(exited.code, 1);
  EXPECT_THAT(read("r.html"), AllOf(HasSubstr("install graphviz"), HasSubstr("Excess over time")));
}

}  // namespace
}  // namespace vp
