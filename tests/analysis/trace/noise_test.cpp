#include "tests/analysis/trace/read_text.h"

namespace vp::cone {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::IsEmpty;

Noise noise_of(const std::string& text, const Names& map = {}) { return read_text(text, {"a", "b"}, map).info.noise; }

std::string means(const std::string& runs, const std::string& rows) {
  return " Performance counter stats for 'x (2 runs): y' (" + runs + " runs):\n\n" + rows +
         "\n  1.20 +- 0.49 seconds time elapsed  ( +- 41.00% )\n";
}

TEST(TraceNoise, OnlyWholeRunsAreIndependent) {
  const std::string run = "1,,a,9,100.00,,\n2,,b,9,100.00,,\n";
  EXPECT_EQ(noise_of(run + run).kind, Noise::Kind::kSeparateRuns);
  EXPECT_THAT(noise_of(run).standard_errors, IsEmpty());
  EXPECT_EQ(noise_of(run + "1.000000001,1,,a,9,100.00,,\n").kind, Noise::Kind::kTimeSeries);
  EXPECT_EQ(noise_of("a,b\n1,2\n").kind, Noise::Kind::kTimeSeries);
}

// perf prints 1.00% for anything up to 1.005%.
TEST(TraceNoise, RepeatsGiveStandardErrorsInEveryForm) {
  const Names forms = {
      "20000,,a,1.00%,9,100.00,,\n40000,,b,0.00%,9,100.00,,\n",
      "20000,,a,1,00%,9,100,00,,\n40000,,b,/web,0,00%,9,100,00,,\n",
      R"({"counter-value" : "20000.000000", "event" : "a", "variance" : 1.00}
{"counter-value" : "40000.000000", "event" : "b", "variance" : 0,00})",
      means("5", "  20,000      a   # 2.8 GHz  ( +-  1.00% )  (66.67%)\n  40,000      b\n"),
      means("5", "  20,000      a   # 1.2 insn per cycle\n     # 0.5 stalls  ( +-  1.00% )\n  40,000      b\n"),
  };
  for (const std::string& form : forms) {
    const Noise noise = noise_of(form);
    EXPECT_THAT(noise.standard_errors, ElementsAre(DoubleEq(201), DoubleEq(2))) << form;
    EXPECT_EQ(noise.repeats, form.starts_with(" Performance") ? 5U : 0U) << form;
  }
}

TEST(TraceNoise, ErrorsOfTermsAndCpusAddUpInFull) {
  const std::string text =
      "CPU0,20000,,x,1.00%,9,100.00,,\nCPU1,20000,,x,2.00%,9,100.00,,\nCPU0,2000,,b,1.00%,9,100.00,,\n";
  EXPECT_THAT(noise_of(text, {"a=x - 10*b"}).standard_errors, ElementsAre(DoubleEq(201 + 401 + 201), DoubleEq(20.1)));
}

TEST(TraceNoise, SeveralBlocksGiveTheErrorOfTheirTotal) {
  const std::string first = means("9", "  60000      a  ( +-  1.00% )\n");
  const Noise noise = noise_of(first + means("4", "  80000      a  ( +-  1.00% )\n"));
  EXPECT_THAT(noise.standard_errors, ElementsAre(DoubleEq(1005), 0));
  EXPECT_EQ(noise.repeats, 4U);
  EXPECT_EQ(noise.kind, Noise::Kind::kSeparateRuns);
  EXPECT_THAT(noise_of(first + "5,,a,9,100.00,,\n").standard_errors, IsEmpty());
}

}  // namespace
}  // namespace vp::cone
