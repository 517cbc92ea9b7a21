#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/bus/cycle.h"
#include "models/bus/transaction.h"
#include "models/memory/ddr4_config.h"

namespace vp {

/// Schedules the commands of a DDR4 channel: open pages, first-ready first-come first-served, and writes in batches. It
/// moves no data, and its cycles are those of tCK.
class Ddr4Controller {
 public:
  static constexpr unsigned kBanks = 16;
  static constexpr unsigned kGroups = 4;
  static constexpr std::size_t kQueueDepth = 16;

  /// What a request found in its bank: its own row, none, or another.
  enum Outcome { kRowHit, kRowMiss, kRowConflict };

  struct Command {
    enum Kind { kActivate, kPrecharge, kRead, kWrite, kPrechargeAll, kRefresh };
    Kind kind = kActivate;
    Cycle at = kNever;
    /// Its group is the remainder by kGroups.
    unsigned bank = 0;
    unsigned row = 0;

    // Of a read or a write.
    std::uint64_t tag = 0;
    Outcome outcome = kRowHit;
    Cycle data_end = 0;
  };

  explicit Ddr4Controller(const Ddr4Config& config);

  bool has_room(Channel channel) const { return queues_[channel].size() < kQueueDepth; }
  /// For the burst at this offset. All commands before `now` have been issued.
  void enqueue(Channel channel, Address offset, std::uint64_t tag, Cycle now);
  /// Issues the next command, if that is before `end`.
  std::optional<Command> issue_before(Cycle end);
  /// When the next command is. kNever with no request, since refreshes are made up for when one comes.
  Cycle due() const;

 private:
  struct Request {
    Address burst = 0;
    unsigned bank = 0;
    unsigned row = 0;
    std::uint64_t tag = 0;
    std::optional<Outcome> outcome{};
  };
  /// The first cycle for each kind of command: in a bank, a group or the rank.
  struct Earliest {
    Cycle activate = 0;
    Cycle precharge = 0;
    std::array<Cycle, 2> access{};
  };
  struct Choice {
    Command command;
    /// In the queue that is being served.
    std::size_t request = 0;
  };

  Command command_for(const Request& request) const;
  Command refresh_command() const;
  Choice choose() const;
  void choose_direction();
  void apply(const Command& command);

  Ddr4Config config_;
  /// How many consecutive bursts lie in one bank.
  Address bank_stride_;
  /// Oldest first.
  std::array<std::vector<Request>, 2> queues_;
  Channel serving_ = kRead;
  bool draining_ = false;
  /// How many requests have been served ahead of each queue's oldest.
  std::array<unsigned, 2> overtaken_{};

  std::array<std::optional<unsigned>, kBanks> open_rows_;
  std::array<Earliest, kBanks> banks_;
  std::array<Earliest, kGroups> groups_;
  Earliest rank_;
  /// When each of the last four activates leaves its window, the oldest first.
  std::array<Cycle, 4> windows_{};
  Cycle bus_free_ = 0;
  Cycle refresh_due_;
};

}  // namespace vp
