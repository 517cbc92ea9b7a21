#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "platform/run/counter_sampler.h"
#include "platform/run/diagnosis.h"
#include "platform/run/meter.h"
#include "platform/run/regulator_log.h"
#include "platform/run/run.h"

namespace vp {

/// One run, from loading to its result.
class Simulation {
 public:
  Simulation(const RunPlan& plan, const std::filesystem::path& folder, RunListener listener);

  RunResult run();
  Soc& soc() { return soc_; }

 private:
  struct Ending {
    RunStatus status;
    std::string headline{};
  };

  void load(const Image& image);
  void step(Cycle cycles);
  std::optional<unsigned> exited_hart() const;
  std::optional<Ending> check_for_fault() const;
  std::optional<Ending> check_for_trouble() const;
  /// The cycle until which a hart is known to be busy, or to be waiting for something that will come.
  Cycle alive_until(unsigned hart) const;
  bool stuck() const;
  Ending conclude(unsigned hart, RunResult& result);
  void finish_stores();
  std::optional<std::string> wrong_result(unsigned hart);
  void add_regulation(RunResult& result) const;

  const RunPlan& plan_;
  RunListener listener_;
  OutputFile console_file_;
  std::string console_;
  std::optional<UnmappedAccess> unmapped_;
  Soc soc_;
  std::vector<HartWatch> harts_;
  std::deque<HaltWatch> halts_;
  Meter meter_{soc_, harts_, halts_};
  Diagnosis diagnosis_{plan_, soc_, harts_};
  std::optional<RegulatorLog> regulator_log_;
  std::optional<CounterSampler> sampler_;
  bool log_overrun_ = false;
};

}  // namespace vp
