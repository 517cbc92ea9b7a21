// What a run tells of its firmware: size, log, records and metrics.

#include <fmt/core.h>
#include <algorithm>
#include <iterator>

#include "models/bus/archive.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/pe_log/firmware_watch.h"
#include "platform/sim/firmware.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

void check_firmware(RunPlan& plan, PreparedRun& run) {
  if (!plan.firmware) return;
  const Image& firmware = *plan.firmware;
  log_descriptors(firmware);  // Refuses a bad record now.
  for (const std::string& name : metric_names(firmware)) run.figures.push_back("metrics." + name);
  const ApmuConfig& apmu = plan.config.soc.apmu;
  const FirmwareSize size = size_of(firmware, apmu);
  run.build_report = fmt::format("{} uses {} of the ISPM's {} bytes, and {} of the DSPM's {} without its stack",
                                 firmware.name, size.ispm_bytes, apmu.ispm_bytes, size.dspm_bytes, apmu.dspm_bytes);
}

class PeLog final : public Instrument {
 public:
  explicit PeLog(Simulation& run)
      : run_(run), watch_(run.soc.apmu, run.plan.config.soc.apmu, *run.plan.firmware, run.folder, run.plan.loadables) {}

  void serve() override {
    if (run_.at_regular_stop()) run_.add_lines(watch_.drain());
  }

  std::optional<Ending> verdict() const override {
    const std::optional<std::string> fault = watch_.fault();
    return fault ? std::optional(Ending{RunStatus::kHung, *fault}) : std::nullopt;
  }

  void measure(RunResult& result) override {
    run_.add_lines(watch_.drain());
    result.stats.set("metrics", watch_.metrics());
    const FirmwareResult firmware = watch_.finish();
    result.stats.set("firmware", firmware);
    if (firmware.lost_log_entries == 0) return;
    result.warnings.push_back(
        fmt::format("{} entries of the PE's log were lost; log less, or raise apmu.dspm_bytes to 32768 or more",
                    firmware.lost_log_entries));
  }

  void serialize(Archive& archive) override {
    if (!archive.restores()) run_.add_lines(watch_.drain());
    archive.part(Soc::monitor_part("log"), [&] { watch_.serialize(archive); });
  }

 private:
  Simulation& run_;
  FirmwareWatch watch_;
};

FigureSpec firmware_size(const std::string& name, const char* about, const char* label) {
  return {.path = "firmware." + name, .about = about, .label = label, .unit = "bytes", .shown = Shown::kWhenMoved};
}

}  // namespace

std::map<std::string, std::size_t> metric_sizes(const Image& firmware) {
  std::map<std::string, std::size_t> sizes;
  for (const auto& [name, symbol] : firmware.named(symbols::kMetric)) sizes[name] = symbol.size / sizeof(std::uint32_t);
  return sizes;
}

std::vector<std::string> metric_words(const std::string& name, std::size_t words) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < words; ++index)
    names.push_back(words == 1 ? name : fmt::format("{}[{}]", name, index));
  return names;
}

std::vector<std::string> metric_names(const Image& firmware) {
  std::vector<std::string> names;
  for (const auto& [name, words] : metric_sizes(firmware))
    std::ranges::move(metric_words(name, words), std::back_inserter(names));
  return names;
}

void register_pe_log(Registry& registry) {
  registry.add_figures({
      non_numeric("firmware", "Null without firmware"),
      firmware_size("ispm_bytes", "Its code", "Code"),
      firmware_size("dspm_bytes", "Its data, without the stack", "Data"),
      firmware_size("stack_bytes", "The deepest that its stack went; 0 unless it has the SDK's start-up code", "Stack"),
      {.path = "firmware.lost_log_entries",
       .about = "Entries of its log that were overwritten before they could be read",
       .label = "Lost log entries",
       .worse = Worse::kHigher,
       .shown = Shown::kWhenMoved},
      non_numeric("firmware.records", "The names of its `VP_RECORD`s, each of which has a CSV file"),
      {.path = "metrics.*",
       .about = "A `VP_METRIC` of the firmware or a program, as the run left it: a number, or a list",
       .label = "Metric",
       .shown = Shown::kAsHeadline},
  });
  registry.absent.set("firmware", nullptr);
  registry.absent.set("metrics", Json::object());
  registry.instruments.push_back({.prepare = check_firmware, .attach = [](Simulation& run) {
                                    return run.plan.firmware ? attach<PeLog>(run) : nullptr;
                                  }});
}

}  // namespace vp
