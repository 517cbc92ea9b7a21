#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "models/isa/instruction.h"
#include "models/monitor/errata.h"
#include "models/monitor/fast/scratchpad.h"

namespace vp {

/// The twin of ibex_prefetch_buffer.sv and ibex_fetch_fifo.sv, before an ISPM that answers in the cycle after a grant.
/// Each cycle is begin_cycle(), then at most one of take() and redirect(), then end_cycle().
class PePrefetcher {
 public:
  struct Fetched {
    std::uint32_t pc = 0;
    std::uint32_t bits = 0;
    /// How many of its halfwords come before an access fault, if it has one.
    unsigned fault_after = kNoFault;
  };
  static constexpr unsigned kNoFault = 2;

  PePrefetcher(const Scratchpad& ispm, Errata errata) : ispm_(&ispm), loses_reply_(errata.loses_first_fetch()) {}

  /// Between cycles: a copy without what no later cycle reads, so that states that behave alike are equal.
  PePrefetcher essence() const {
    PePrefetcher copy = *this;
    for (unsigned index = count_; index < kDepth; ++index) copy.words_[index] = 0;
    if (!arriving_) copy.arriving_word_ = 0;
    if (!waiting_) copy.address_ = 0;
    if (unanswered_ == 0) copy.unanswered_is_stale_ = false;
    copy.has_room_ = false;
    return copy;
  }
  bool operator==(const PePrefetcher&) const = default;

  /// Nothing changes until an instruction is taken.
  bool still(bool enabled) const { return !waiting_ && !arriving_ && (!enabled || count_ + unanswered_ == kDepth); }

  void begin_cycle() {
    has_room_ = count_ + unanswered_ + static_cast<unsigned>(arriving_) < kDepth;
    // The word is credited to the oldest request, and its own takes that place.
    if (unanswered_ != 0 && arriving_) [[unlikely]]
      std::swap(stale_, unanswered_is_stale_);
    if (arriving_ && !stale_) words_[count_++] = arriving_word_;
    stale_ = stale_ && waiting_;
  }

  /// False if the next instruction is not complete yet.
  bool take(Fetched& fetched) {
    if (count_ == 0) return false;
    const bool upper = (pc_ & 2) != 0;
    const bool faulty = (words_[0] & kFault) != 0;
    std::uint32_t bits = static_cast<std::uint32_t>(words_[0]) >> (upper ? 16 : 0);
    const bool compressed = (bits & 3) != 3 && !faulty;
    fetched.fault_after = faulty ? 0 : kNoFault;
    if (upper && !compressed) {
      if (count_ == 1) return false;
      bits |= static_cast<std::uint32_t>(words_[1]) << 16;
      if (!faulty && (words_[1] & kFault) != 0) fetched.fault_after = 1;
    }
    fetched.pc = pc_;
    fetched.bits = isa::first_instruction(bits);
    pc_ += compressed ? 2 : 4;
    if (upper || !compressed) {
      words_[0] = words_[1];
      words_[1] = words_[2];
      --count_;
    }
    return true;
  }

  void redirect(std::uint32_t pc) {
    pc_ = pc;
    next_address_ = pc & ~3U;
    count_ = 0;
    has_room_ = true;
    stale_ = waiting_;  // A request cannot be withdrawn.
    unanswered_is_stale_ = true;
  }

  void end_cycle(bool enabled, bool granted) {
    if (!waiting_ && enabled && has_room_ && unanswered_ + static_cast<unsigned>(arriving_) < kMostRequests) {
      waiting_ = true;
      address_ = next_address_;
      next_address_ += 4;
    }
    arriving_ = waiting_ && granted;
    if (!arriving_) return;
    waiting_ = false;
    arriving_word_ = ispm_->contains(address_) ? ispm_->read(address_) : kFault;
    if (loses_reply_) [[unlikely]]
      lose_reply();
  }

 private:
  static constexpr unsigned kDepth = 3;
  static constexpr unsigned kMostRequests = 2;
  static constexpr std::uint64_t kFault = std::uint64_t{1} << 32;

  void lose_reply() {
    loses_reply_ = arriving_ = false;
    unanswered_ = 1;
    unanswered_is_stale_ = std::exchange(stale_, false);
  }

  const Scratchpad* ispm_;
  std::uint32_t pc_ = 0;
  std::uint32_t next_address_ = 0;
  unsigned count_ = 0;
  bool has_room_ = false;
  /// The one request, for `address_`: it awaits its grant or is answered in this cycle, and may be of an abandoned
  /// path.
  bool waiting_ = false;
  bool arriving_ = false;
  bool stale_ = false;
  /// After a lost reply, one older request is open for good.
  bool loses_reply_;
  bool unanswered_is_stale_ = false;
  unsigned unanswered_ = 0;
  std::uint32_t address_ = 0;
  std::uint64_t arriving_word_ = 0;
  std::array<std::uint64_t, kDepth> words_{};
};

}  // namespace vp
