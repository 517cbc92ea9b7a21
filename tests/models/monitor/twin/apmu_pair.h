#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/monitor/apmu_logic.h"
#include "tests/support/rng.h"

namespace vp::test {

/// How often things happen at the pins: once in so many cycles, or never for 0.
struct Stimulus {
  std::uint32_t packets = 0;
  std::uint32_t bus = 0;
  std::uint32_t looks = 1;
  /// Once in so many of the bus's words, and of the looks, there is a hold or a debug write.
  std::uint32_t holds = 0;
  std::uint32_t pokes = 0;
};

/// The counters that random accesses and programs mostly use, so that they collide.
inline constexpr unsigned kBusyCounters = 6;

/// An address in the APMU's registers, at times in a mirror.
std::uint32_t random_register(Rng& rng);

/// Gives the RTL and the twin the same random inputs, and throws at the first difference. The RTL runs every cycle.
/// The twin sleeps when it says that it may, and gets the packets that are not urgent late and in reverse.
class ApmuPair {
 public:
  struct TimedCommit {
    Cycle cycle = 0;
    PeCommit commit;

    bool operator==(const TimedCommit&) const = default;
    std::string text() const;
  };
  struct Commits final : PeObserver {
    void on_commit(const PeCommit& commit, Cycle now) override { seen.push_back({now, commit}); }
    bool can_miss(const PeLoop& /*loop*/) const override { return lets_skip; }
    bool can_wait() const override { return waits; }
    std::uint32_t stack_limit() const override { return kStackLimit; }
    /// Throws if one of them should not have waited.
    void on_commits(std::span<const TimedPeCommit> commits) override;

    static constexpr std::uint32_t kStackLimit = 16;
    std::size_t batched = 0;
    bool lets_skip = false;
    bool waits = false;
    std::vector<TimedCommit> seen;
  };

  ApmuPair(const ApmuConfig& config, Rng& rng, bool lets_skip, bool lets_run_ahead);

  /// Loads the ISPM, so that the program starts with the PC at its base, and releases the PE.
  void start(const std::vector<std::uint16_t>& program);
  /// Programs the counters at random, through the bus.
  void configure();
  void run(Cycle cycles, const Stimulus& stimulus);

  const Commits& rtl_commits() const { return rtl_.commits; }
  const Commits& twin_commits() const { return twin_.commits; }
  std::uint64_t interrupt_changes() const { return interrupt_changes_; }

 private:
  struct Side {
    Side(ApmuConfig config, Fidelity fidelity, bool waits);
    Commits commits;
    PeTrace trace{ClockRatio(ClockRatio::kSame)};
    std::unique_ptr<ApmuLogic> logic;
  };

  void step(const Stimulus& stimulus);
  PortPackets random_packets();
  WordAccess random_access(const Stimulus& stimulus);
  std::uint32_t random_content(std::uint32_t address);
  void compare(const ApmuLogic::Outputs& rtl, const ApmuLogic::Outputs& twin);
  void give_late_packets();
  void wake_twin();
  void look();
  void debug(const WordAccess& access);
  void compare_commits() const;
  [[noreturn]] void fail(const std::string& what) const;

  ApmuConfig config_;
  Rng& rng_;
  Side rtl_;
  Side twin_;
  Cycle now_ = 0;
  Cycle twin_now_ = 0;
  Cycle twin_due_ = 0;
  InterruptLines lines_ = 0;
  std::uint64_t interrupt_changes_ = 0;
  std::vector<std::pair<Cycle, PortPackets>> late_;
  std::vector<WordAccess> queued_;
  bool bus_busy_ = false;
  bool manager_busy_ = false;
};

}  // namespace vp::test
