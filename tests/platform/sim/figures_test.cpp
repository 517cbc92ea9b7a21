#include <gtest/gtest.h>

#include "platform/instruments/dma/dma_config.h"
#include "platform/instruments/hotspots/hotspots_config.h"
#include "platform/instruments/profile/profile_config.h"
#include "platform/instruments/tasks/task_keys.h"
#include "platform/sim/registry.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

TEST(Figures, ARunGivesThoseThatAreDeclaredAndNoOthers) {
  RunConfig config = small_scenario("mm_rw", true);
  config.part<ProfileConfig>().functions = {"main"};
  config.part<HotspotsConfig>().enabled = true;
  config.part<TasksConfig>().tasks["whole"] = {.period = 1'000'000, .function = "main"};
  // The profiler leaves no counters to regulate the DMA engine.
  RunConfig other_soc = small_scenario("mm_rw", true);
  other_soc.soc.dram.model = "ddr4";
  other_soc.part<DmaConfig>().traffic = "copy";
  other_soc.part<RegulatorConfig>().dma_share = 10;
  std::map<std::string, double> numbers;
  for (const PreparedRun& run : prepare_runs({config, other_soc})) {
    const FreshKernel kernel;
    const ScratchFolder folder;
    const RunResult result = simulate(run, folder.path(), {});
    ASSERT_EQ(result.status, RunStatus::kFinished);
    numbers.merge(numbers_in(result));
  }

  for (const auto& [path, value] : numbers) EXPECT_NE(find_figure(registry().figures, path), nullptr) << path;
  // The report adds the first two. The others have no names, or no periods, in this run.
  const std::array elsewhere = {"slowdown", "measured_total.*", "metrics.*", "wrapped_latencies.*", "*.periods.*_*s"};
  for (const FigureSpec& figure : registry().figures) {
    const auto is_excused = [&figure](const char* pattern) { return matches(pattern, figure.path); };
    const auto is_given = [&figure](const auto& number) { return matches(figure.path, number.first); };
    EXPECT_TRUE(!figure.is_number || std::ranges::any_of(elsewhere, is_excused) ||
                std::ranges::any_of(numbers, is_given))
        << figure.path;
  }
}

/// Ends the run at a cycle of its own choice, and gives that as a figure.
struct Alarm final : Instrument {
  struct Config {
    Cycle at = 0;
  };
  explicit Alarm(Simulation& run) : run(run), at(run.plan.config.part<Config>().at) {}

  Cycle due() const override { return at; }
  std::optional<Ending> verdict() const override {
    return run.now() < at ? std::nullopt : std::optional(Ending{RunStatus::kFailed, "the alarm rang"});
  }
  void measure(RunResult& result) override { result.stats.set("alarm.cycle", run.now()); }

  Simulation& run;
  Cycle at;
};

TEST(Features, AWorkloadAndAnInstrumentNeedOnlyRegister) {
  const SourceFile source(
      "#include <stdio.h>\nunsigned seed = 1;\nint main(void) { for (printf(\"%u\\n\", seed);;); }");
  const Registry before = registry();
  registry().add_keys({{"alarm.at", kAnyCycles, field_of(&Alarm::Config::at), "When it rings"}});
  registry().instruments.push_back({.attach = attach<Alarm>});
  registry().workloads.push_back({"seeded", [&source](const RunConfig&, unsigned) {
                                    return Recipe{.sources = {source.path}, .inputs = {{"seed", {42}}}};
                                  }});
  RunConfig config = config_under_test();
  config.cores[0].program = "seeded";
  registry().find_key("alarm.at")->set(config, std::int64_t{54'321});
  const GuestRun run(config);
  registry() = before;

  EXPECT_EQ(run.file("console.txt"), "42\n");
  EXPECT_EQ(run.result.diagnosis.at(0), "the alarm rang");
  EXPECT_EQ(numbers_in(run.result).at("alarm.cycle"), 54'321);
}

}  // namespace
}  // namespace vp::test
