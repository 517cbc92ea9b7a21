#pragma once

#include <deque>
#include <optional>

#include "platform/sim/simulation.h"

namespace vp::linux {

/// Keeps the variables of each core's program as they are when it ends, since the kernel then takes its memory back.
/// firmware/sdk/process.c says when that is. Measuring stops once /init has seen the victim's program end.
class ProcessWatch final : public Instrument {
 public:
  explicit ProcessWatch(Simulation& run);

  void serve() override;
  void serialize(Archive& archive) override;

 private:
  struct Hart final : CoreObserver {
    Hart(Simulation& run, unsigned number);
    void on_store(const Store& store, Cycle now) override;

    Simulation& run;
    unsigned number;
    /// The core whose program has just ended here.
    std::optional<unsigned> ended;
    bool saw_victim_end = false;
  };

  Image variables_of(const Image& program, unsigned hart);

  Simulation& run_;
  std::deque<Hart> harts_;
};

}  // namespace vp::linux
