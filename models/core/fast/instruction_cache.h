#pragma once

#include <bit>

#include "models/core/fast/mmu.h"

namespace vp::cva6 {

/// Four bytes of code, shifted down by two if `address` is in their middle.
struct FetchedWord {
  bool valid = false;
  std::uint8_t cause = Slot::kNoTrap;
  std::uint32_t bits = 0;
  Address address = 0;
};

/// cva6_icache and its AXI wrapper. It is asked in one cycle, and gives a word in the next if that hits. Code is
/// control, so it reads a whole line as an answer: code that has changed takes another path through the recordings.
class InstructionCache {
 public:
  struct Request {
    bool valid = false;
    Address address = 0;
    /// Drop this request, and the one before it.
    bool kill_this = false;
    bool kill_last = false;
    /// An unresolved branch may come before it.
    bool speculative = false;
  };

  InstructionCache(Mmu& mmu, CoreBus& bus, const DataCache& data_cache)
      : mmu_(mmu), bus_(bus), data_cache_(data_cache) {}

  /// From this cycle.
  void flush() {
    flush_wanted_ = true;
    close();
  }
  /// What decides where a fetch goes, or whether it may, has changed.
  void close() {
    open_line_ = kNever;
    open_ = false;
  }

  /// Returns whether it takes the request.
  [[gnu::always_inline]] bool step(CycleState& cycle, const Request& request, FetchedWord& word) {
    if (state_ == State::kRead && (line_address(address_) == open_line_ || open_next_line(cycle))) [[likely]] {
      deliver(request, open_code_, Slot::kNoTrap, word);
      cycle.moved();
      return accept(request);
    }
    if (state_ == State::kIdle && open_) {
      word.valid = false;
      if (request.valid) cycle.moved();
      return accept(request);
    }
    return step_fully(cycle, request, word);
  }

  void describe(auto& key, Address next_fetch) {
    key(state_, open_, on_, flush_wanted_);
    if (state_ > State::kIdle) key.usually(address_, next_fetch - 4);
    key.usually(open_line_, state_ > State::kIdle ? line_address(address_) : kNever);
    key.when(open_line_ != kNever, open_code_.low, open_code_.high);
    key.when(state_ == State::kMiss || state_ == State::kKilledMiss, fills_line_);
  }

 private:
  enum class State : std::uint8_t { kFlush, kIdle, kRead, kMiss, kKilledTranslation, kKilledMiss };
  /// A line's bytes.
  struct Code {
    bool operator==(const Code&) const = default;

    std::uint64_t low = 0;
    std::uint64_t high = 0;
  };

  void deliver(const Request& request, const Code& code, std::uint8_t cause, FetchedWord& word) const {
    const auto bits = static_cast<std::uint32_t>(((address_ & 8) != 0 ? code.high : code.low) >> 8 * (address_ & 4));
    word = {!request.kill_last, cause, bits >> 8 * (address_ & 2), address_};
  }

  // All zeros means a miss or an address that is not open. A line of zeros takes the slow path too.
  [[gnu::always_inline]] bool open_next_line(CycleState& cycle) {
    if (!open_) return false;
    open_line_ = line_address(address_);
    open_code_ = cycle.data([address = open_line_](Datapath& data) {
      if (address - data.fetch.open_base >= data.fetch.open_bytes) return Code{};
      const CacheLine* line = data.icache.find(address + data.fetch.open_offset);
      return line != nullptr ? std::bit_cast<Code>(line->bytes) : Code{};
    });
    return open_code_ != Code{};
  }

  bool accept(const Request& request) {
    state_ = request.valid && !request.kill_this ? State::kRead : State::kIdle;
    address_ = request.address;
    return request.valid;
  }

  bool step_fully(CycleState& cycle, Request request, FetchedWord& word);
  bool read(CycleState& cycle, const Request& request, FetchedWord& word);
  void miss(CycleState& cycle, bool cacheable);
  void refill(CycleState& cycle, const Request& request, FetchedWord& word);
  /// It stays at the last while `held`, since the new code may not have left the data cache.
  void clear_next_set(CycleState& cycle, bool held);

  State state_ = State::kFlush;
  Address address_ = 0;
  /// Datapath::fetch says which lines hit if they are present.
  bool open_ = false;
  /// The virtual line that hit last, and is known to hit again.
  Address open_line_ = kNever;
  Code open_code_;

  Mmu& mmu_;
  CoreBus& bus_;
  const DataCache& data_cache_;
  bool on_ = false;
  bool flush_wanted_ = false;
  bool fills_line_ = false;
};

}  // namespace vp::cva6
