#pragma once

#include <array>

#include "platform/instruments/wave/probe.h"
#include "platform/soc/soc.h"

namespace vp {

/// The 32 counters, as the PE would read them in each cycle.
class CounterProbe final : public Probe {
 public:
  explicit CounterProbe(Soc& soc);

  void before_cycle() override;

 private:
  void sample(Cycle now) override;

  Soc& soc_;
  std::array<std::string, VP_NUM_COUNTERS> names_;
  std::array<std::uint32_t, VP_NUM_COUNTERS> words_{};
};

/// What the PE commits, and what it waits for.
class PeProbe final : public Probe, PeObserver {
 public:
  explicit PeProbe(Apmu& apmu);

  void before_cycle() override;

 private:
  void on_commit(const PeCommit& commit, Cycle /*now*/) override { commit_ = commit; }
  /// No turn is skipped while the PE's status is read in every cycle.
  bool can_miss(const PeLoop& /*loop*/) const override { return true; }
  void sample(Cycle now) override;

  Apmu& apmu_;
  /// The last of this cycle.
  std::optional<PeCommit> commit_;
};

}  // namespace vp
