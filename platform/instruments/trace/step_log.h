#pragma once

#include <cstdint>
#include <functional>

#include "models/core/core_observer.h"
#include "models/monitor/pe_status.h"
#include "platform/instruments/trace/backlog.h"

namespace vp {

/// One thing that a hart or the PE did.
struct Step {
  enum class Kind : std::uint8_t { kInstruction, kTrap, kSleep, kWake };

  Cycle cycle = 0;
  Address pc = 0;
  Kind kind = Kind::kInstruction;
  std::uint8_t privilege = 0;
  /// In bytes. The PE reports a compressed instruction in its 32-bit form.
  std::uint8_t length = 0;
  /// 0 if no register was written.
  std::uint8_t rd = 0;
  std::uint32_t instruction = 0;
  /// What `rd` got, or a trap's cause.
  std::uint64_t result = 0;
  /// A load's virtual address, a store's physical one, or a trap's value.
  Address address = 0;
  std::uint64_t stored = 0;
};

/// A hart's steps, up to its first instruction from cycle `end` on: that tells where the one before it went.
class HartSteps final : public Backlog<Step>, public CoreObserver {
 public:
  explicit HartSteps(Cycle end) : end_(end) {}

  void on_commit(const Commit& commit, Cycle now) override;
  void on_store(const Store& store, Cycle now) override;
  void on_trap(const Trap& trap, Cycle now) override;
  void on_wait(bool waiting, Cycle now) override;

 private:
  Cycle end_;
  bool ended_ = false;
  bool commit_kept_ = false;
};

/// The same for the PE.
class PeSteps final : public Backlog<Step>, public PeObserver {
 public:
  using LoopFilter = std::function<bool(const PeLoop&)>;

  PeSteps(Cycle end, LoopFilter can_miss) : end_(end), can_miss_(std::move(can_miss)) {}

  void on_commit(const PeCommit& commit, Cycle now) override;
  bool can_miss(const PeLoop& loop) const override { return ended_ || can_miss_(loop); }

 private:
  Cycle end_;
  LoopFilter can_miss_;
  bool ended_ = false;
};

}  // namespace vp
