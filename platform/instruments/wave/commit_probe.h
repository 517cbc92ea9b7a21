#pragma once

#include <array>

#include "models/core/tile.h"
#include "platform/instruments/wave/probe.h"

namespace vp {

/// A core's two commit ports, its stores and its traps.
class CommitProbe final : public Probe, CoreObserver {
 public:
  explicit CommitProbe(Tile& tile);

  void before_cycle() override;

 private:
  void on_commit(const Commit& commit, Cycle now) override;
  void on_store(const Store& store, Cycle /*now*/) override { store_ = store; }
  void on_trap(const Trap& trap, Cycle /*now*/) override { trap_ = trap; }
  void on_trap_return(Cycle /*now*/) override { returns_ = true; }
  void on_wait(bool waiting, Cycle /*now*/) override { waiting_ = waiting; }
  void sample(Cycle now) override;

  bool waiting_ = false;
  // Of this cycle.
  std::array<std::optional<Commit>, 2> commits_;
  std::optional<Store> store_;
  std::optional<Trap> trap_;
  bool returns_ = false;
};

}  // namespace vp
