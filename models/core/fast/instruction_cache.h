#pragma once

#include "models/core/core_ids.h"
#include "models/core/fast/mmu.h"

namespace vp::cva6 {

/// Four bytes of code, shifted down by two if `address` is in their middle.
struct FetchedWord {
  bool valid = false;
  std::uint8_t cause = Slot::kNoTrap;
  std::uint32_t bits = 0;
  Address address = 0;
};

/// cva6_icache and its AXI wrapper. It is asked in one cycle, and gives a word in the next if that hits.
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

  InstructionCache(unsigned bytes, unsigned ways, const CsrFile& csrs, Mmu& mmu, CoreBus& bus,
                   const DataCache& data_cache)
      : array_(bytes, ways), mode_(csrs.mode()), mmu_(mmu), bus_(bus), data_cache_(data_cache) {}

  /// From this cycle.
  void flush() {
    flush_wanted_ = true;
    forget_line();
  }
  /// What decides where a fetch goes, or whether it may, has changed.
  void forget_line() {
    open_line_ = kNever;
    plain_ = false;
  }

  void patch(Address address, std::uint8_t byte) { array_.patch(address, byte); }

  /// Returns whether it takes the request.
  [[gnu::always_inline]] bool step(CycleState& cycle, const Request& request, FetchedWord& word) {
    if (state_ == State::kRead && (address_ / kL1LineBytes == open_line_ || open_plainly())) [[likely]] {
      deliver(request, *open_bytes_, Slot::kNoTrap, word);
      cycle.moved();
      return accept(request);
    }
    if (state_ == State::kIdle && open_line_ != kNever) {
      word.valid = false;
      if (request.valid) cycle.moved();
      return accept(request);
    }
    return step_fully(cycle, request, word);
  }

 private:
  enum class State : std::uint8_t { kFlush, kIdle, kRead, kMiss, kKilledTranslation, kKilledMiss };

  void deliver(const Request& request, const L1Line& line, std::uint8_t cause, FetchedWord& word) const {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &line[address_ & 0xC], sizeof bits);
    word = {!request.kill_last, cause, bits >> 8 * (address_ & 2), address_};
  }

  [[gnu::always_inline]] bool open_plainly() {
    if (!plain_ || !is_dram(address_)) return false;
    const CacheSet& set = array_.set_of(address_);
    const unsigned way = set.find(address_);
    if (way == CacheSet::kAbsent) return false;
    open_line_ = address_ / kL1LineBytes;
    open_bytes_ = &set.lines[way];
    return true;
  }

  bool accept(const Request& request) {
    state_ = request.valid && !request.kill_this ? State::kRead : State::kIdle;
    address_ = request.address;
    return request.valid;
  }

  bool step_fully(CycleState& cycle, Request request, FetchedWord& word);
  bool read(CycleState& cycle, const Request& request, FetchedWord& word);
  void miss(CycleState& cycle, Address physical);
  void refill(const Request& request, FetchedWord& word);
  /// It stays at the last while `held`, since the new code may not have left the data cache.
  void clear_next_set(bool held);

  State state_ = State::kFlush;
  Address address_ = 0;
  /// The virtual line that hit last, and is known to hit again.
  Address open_line_ = kNever;
  const L1Line* open_bytes_ = nullptr;
  /// The same is known of any line that is present, since fetches are neither translated nor checked.
  bool plain_ = false;

  CacheArray array_;
  const Mode& mode_;
  Mmu& mmu_;
  CoreBus& bus_;
  const DataCache& data_cache_;
  bool on_ = false;
  bool flush_wanted_ = false;
  /// A core has left reset a cycle before cycle 0, and cleared one set.
  unsigned cleared_sets_ = 1;
  Address missed_ = 0;
  bool fills_line_ = false;
  /// The wrapper's shift register, where a single beat fills both halves. It is the cache's output while that is off.
  L1Line last_refill_{};
  std::uint8_t lfsr_ = 0xFF;
};

}  // namespace vp::cva6
