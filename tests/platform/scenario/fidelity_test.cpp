#include "platform/scenario/fidelity.h"

#include <gmock/gmock.h>

#include "platform/scenario/experiment.h"
#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Forms : InScratchFolder {
  /// `body` begins on line 2.
  static Experiment load(const std::string& body, const Overrides& overrides = {}) {
    write("s.toml", "format = 1\n" + body);
    return resolve(read_scenario("s.toml"), overrides);
  }
  static std::string error_in(const std::string& body, const Overrides& overrides = {}) {
    return error_of([&] { load(body, overrides); });
  }
  static Setting option(Fidelity fidelity) { return fidelity_option(fidelity, to_string(fidelity)); }
  static std::vector<std::string> verilated(const Experiment& experiment, std::size_t run = 0) {
    return blocks_of(experiment.runs.at(run).config, Fidelity::kRtl);
  }

  static constexpr const char* kMixed = R"(fidelity = "fast"
[runs.quick]
[runs.victim]
core0.fidelity = "rtl"
[runs.exact]
fidelity = "rtl"
apmu.fidelity = "fast"
)";
};

TEST_F(Forms, DefaultToTheReference) {
  const Experiment experiment = load("");
  EXPECT_THAT(verilated(experiment), ElementsAre("core0", "core1", "core2", "core3", "apmu", "spu", "llc"));
  EXPECT_EQ(experiment.fidelity(), "rtl");
  EXPECT_THAT(experiment.notices, IsEmpty());
}

TEST_F(Forms, ABlocksOwnKeyWinsOverTheWholeSoc) {
  const Experiment experiment = load(kMixed);
  EXPECT_THAT(verilated(experiment, 0), IsEmpty());
  EXPECT_THAT(verilated(experiment, 1), ElementsAre("core0"));
  EXPECT_THAT(verilated(experiment, 2), ElementsAre("core0", "core1", "core2", "core3", "spu", "llc"));
  EXPECT_EQ(experiment.fidelity(), "mixed");
  EXPECT_EQ(load(kMixed, {.selected_runs = {"quick"}}).fidelity(), "fast");
}

TEST_F(Forms, TheOptionReplacesTheScenariosChoicesButNotThoseOfSet) {
  const Experiment experiment =
      load(kMixed, {.assignments = {"runs.exact.llc.fidelity=rtl"}, .fidelity = option(Fidelity::kFast)});
  EXPECT_THAT(verilated(experiment, 1), IsEmpty());
  EXPECT_THAT(verilated(experiment, 2), ElementsAre("llc"));
  EXPECT_THAT(experiment.notices, ElementsAre(HasSubstr("--fidelity fast replaces the scenario's core0.fidelity")));
  EXPECT_THAT(load("fidelity = 'fast'", {.fidelity = option(Fidelity::kRtl)}).notices, IsEmpty());
}

TEST_F(Forms, OnlyAFastCoreTakesAnotherSize) {
  for (const std::string key : {"icache_ways", "dcache_ways", "tlb_entries", "icache_bytes", "dcache_bytes"}) {
    const std::string line = "core2." + key + (key.ends_with("bytes") ? " = 4096\n" : " = 4\n");
    EXPECT_THAT(error_in(line + "core1.fidelity = 'fast'"),
                AllOf(HasSubstr("s.toml:2:"), HasSubstr("core2." + key), HasSubstr("--set core2.fidelity=fast")));
    EXPECT_EQ(error_in(line + "core2.fidelity = 'fast'"), "(no error)");
  }
  EXPECT_EQ(error_in("core2.dcache_ways = 8"), "(no error)");
  EXPECT_THAT(error_in(kMixed, {.assignments = {"core0.tlb_entries=2"}}), HasSubstr("in run 'victim'"));
}

TEST_F(Forms, ABuildWithOnlyTwinsSaysSoUnlessFastWasAskedFor) {
  const Experiment unasked = load("", {.has_rtl = false});
  EXPECT_EQ(unasked.fidelity(), "fast");
  EXPECT_THAT(unasked.notices, ElementsAre(AllOf(HasSubstr("no RTL"), HasSubstr("scripts/setup"))));
  EXPECT_THAT(load("", {.fidelity = option(Fidelity::kFast), .has_rtl = false}).notices, IsEmpty());
}

TEST_F(Forms, ABuildWithOnlyTwinsRefusesEachRequestForTheReference) {
  EXPECT_THAT(error_in("", {.fidelity = option(Fidelity::kRtl), .has_rtl = false}),
              AllOf(HasSubstr("--fidelity rtl"), HasSubstr("no RTL"), HasSubstr("scripts/setup")));
  EXPECT_THAT(error_in(kMixed, {.has_rtl = false}), AllOf(HasSubstr("s.toml:5:"), HasSubstr("no RTL")));
  EXPECT_EQ(error_in(kMixed, {.fidelity = option(Fidelity::kFast), .has_rtl = false}), "(no error)");
}

}  // namespace
}  // namespace vp
