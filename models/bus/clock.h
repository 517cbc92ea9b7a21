#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <random>
#include <systemc>
#include <vector>

#include "models/bus/clock_config.h"
#include "models/bus/cycle.h"

namespace vp {

class Block;

/// Called between cycles, where it may use debug transport.
class CycleObserver {
 public:
  virtual ~CycleObserver() = default;
  virtual void before_cycle(Cycle now) = 0;
  virtual void after_cycle(Cycle now) = 0;
};

/// Owns the cycle count and drives the SystemC kernel. It ticks the blocks that are awake, a batch of cycles at a time,
/// and then lets kernel time catch up: a kernel event costs more than a whole cycle of the SoC may. A batch ends with
/// the cycle that holds the kernel's next event, so a SystemC process runs after the ticks of the cycle of its time.
class Clock : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Clock);
  explicit Clock(const sc_core::sc_module_name& name, const ClockConfig& config = {});

  /// The cycle being simulated; between runs, the last one simulated.
  Cycle now() const { return now_; }
  /// How many cycles are complete.
  Cycle elapsed() const { return elapsed_; }
  std::uint32_t shuffle_seed() const { return config_.shuffle_seed; }
  std::uint32_t megahertz() const { return config_.megahertz; }
  bool sleeping_enabled() const { return sleep_; }
  /// True if no block is due ever again, and no SystemC process either.
  bool idle() const;

  /// Completes SystemC's elaboration and simulates nothing. Sockets, and so debug transport, work from then on.
  void elaborate();
  /// Simulates `cycles` more cycles, or up to the end of the cycle in which stop() is called. Passes on what a
  /// block or a process threw.
  void run(Cycle cycles);
  void stop() {
    end_ = std::min(end_, now_ + 1);
    end_batch();
  }

  /// Shows each cycle from `from` on to the one observer. No block sleeps meanwhile, so that all their state is
  /// current.
  void observe(CycleObserver& observer, Cycle from) {
    observer_ = &observer;
    observed_from_ = from;
  }
  void stop_observing() { observed_from_ = kNever; }

  /// For a block inside its tick: the first later cycle in which another block may have work. No input can arrive
  /// before it.
  Cycle alone_until() const { return in_order_ && wheel_[now_ % kWheelSize] == 0 ? next_due() : now_ + 1; }
  /// Begins a cycle before that one. What the tick returns counts from the new now().
  void advance_to(Cycle cycle) {
    busy_ = cycle - now_ < kWheelSize ? busy_ >> (cycle - now_) : 0;
    elapsed_ = now_ = cycle;
  }
  /// Begins the next cycle and returns true, if it is before that one.
  bool advance_alone() {
    if (!in_order_ || wheel_[now_ % kWheelSize] != 0 || (busy_ & 2) != 0 || now_ + 1 >= attention_) return false;
    advance_to(now_ + 1);
    return true;
  }
  /// The first cycle that a block must not simulate ahead of the clock, since somebody may look at it then.
  Cycle horizon() const { return sleep_ ? batch_end_ : now_ + 1; }

  sc_core::sc_time duration(Cycle cycles) const { return sc_core::sc_time::from_value(cycles * period_); }
  /// The cycle of a call on one of our links that is annotated with `delay`.
  Cycle after(const sc_core::sc_time& delay) const {
    return delay.value() == 0 ? now_ : now_ + delay.value() / period_;
  }
  /// For SystemC processes: the first cycle that begins no earlier than `delay` after the kernel's time.
  Cycle next_edge(const sc_core::sc_time& delay = sc_core::SC_ZERO_TIME) const;

 private:
  friend class Block;
  static constexpr std::size_t kMaxBlocks = 64;

  /// Returns the block's bit in the awake masks.
  std::uint64_t attach(Block& block);
  void wake(std::uint64_t block, Cycle at);
  void wake_soon(std::uint64_t block, Cycle at) {
    wheel_[at % kWheelSize] |= block;
    busy_ |= std::uint64_t{1} << (at - now_);
  }
  void run_batch();
  void end_batch() {
    batch_end_ = std::min(batch_end_, now_ + 1);
    attention_ = std::min(attention_, batch_end_);
  }
  void tick_in_order();
  void tick_shuffled_or_all();
  void tick(unsigned index);

  /// The cycle that holds the kernel's next event.
  Cycle kernel_due() const;
  /// Runs the kernel through cycle now().
  void run_kernel();
  void run_exchanges();

  // A timing wheel: slot c % 64 has a bit for each block that is due in cycle c. Later wishes wait in distant_.
  static constexpr Cycle kWheelSize = 64;
  void wake_distant(std::uint64_t block, Cycle at);
  void forget_distant(std::uint64_t block);
  void admit_distant();
  /// The next cycle in which a block is due, or the end of the batch.
  Cycle next_due() const {
    return busy_ < 2 ? attention_ : std::min(attention_, now_ + 1 + std::countr_zero(busy_ >> 1));
  }

  ClockConfig config_;
  bool sleep_;
  /// Only the blocks that are due are ticked, by their index.
  bool in_order_ = false;
  std::uint64_t period_;
  Cycle now_ = 0;
  Cycle elapsed_ = 0;
  Cycle end_ = 0;
  Cycle batch_end_ = 0;
  /// The earlier of that and `first_distant_`.
  Cycle attention_ = 0;
  /// The blocks whose turn in this cycle has come.
  std::uint64_t passed_ = 0;
  std::array<std::uint64_t, kWheelSize> wheel_{};
  /// Bit n: the slot of cycle `now_` + n is not empty. Bit 0 means nothing.
  std::uint64_t busy_ = 0;
  std::array<Cycle, kMaxBlocks> distant_{};
  std::uint64_t distant_blocks_ = 0;
  Cycle first_distant_ = kNever;
  std::array<Block*, kMaxBlocks> blocks_{};
  std::vector<unsigned> order_;
  std::minstd_rand shuffler_;
  /// A bit for each block that has asked for an exchange in this cycle.
  std::uint64_t exchanging_ = 0;
  sc_core::sc_event exchange_;
  CycleObserver* observer_ = nullptr;
  Cycle observed_from_ = kNever;
};

/// A clocked model. What it sends in cycle t, others see from t + 1, so the order of ticks does not matter.
class Block : public sc_core::sc_module {
 public:
  Block(const sc_core::sc_module_name& name, Clock& clock)
      : sc_module(name), clock_(clock), bit_(clock.attach(*this)) {}

  /// Simulates cycle `now`, and returns the next cycle in which the block has work, or kNever. Every block is ticked in
  /// cycle 0. A tick that nobody asked for must change nothing.
  virtual Cycle tick(Cycle now) = 0;

  /// Asks for a tick in cycle `at`, 1 to 63 cycles from now. Later deadlines are for tick() to return, every time.
  void wake(Cycle at) { clock_.wake(bit_, at); }
  void wake_next() { clock_.wake_soon(bit_, clock_.now_ + 1); }
  /// For an input: the block has no tick to come in this cycle, so its next will begin with the state that it has now.
  bool has_ended_cycle() const {
    return clock_.in_order_ && (clock_.wheel_[clock_.now_ % Clock::kWheelSize] & bit_) == 0;
  }
  Clock& clock() const { return clock_; }

 protected:
  /// Where a block deals with SystemC processes, which tick() cannot: kernel time lags there. This runs in a method
  /// process, after the cycle's ticks, once the kernel has reached the cycle's start and has nothing else to do at that
  /// time. It may use ports as tick() does, may run several times in a cycle, and returns what tick() would.
  virtual Cycle exchange(Cycle /*now*/) { return kNever; }
  /// For a block that runs ahead of the clock: the batch has ended early, before `cycle`. Nothing from there on counts.
  virtual void rewind(Cycle /*cycle*/) {}
  /// The first cycle in which this block can still be ticked, and for which it may ask.
  Cycle next_turn() const {
    return clock_.elapsed_ > clock_.now_ || (clock_.passed_ & bit_) != 0 ? clock_.now_ + 1 : clock_.now_;
  }
  /// Takes back the tick in `cycle`, whoever has asked for it. One that is far away is forgotten at each tick anyway.
  void withdraw(Cycle cycle) {
    const Cycle wait = cycle - clock_.now_;
    if (wait < Clock::kWheelSize && (clock_.wheel_[cycle % Clock::kWheelSize] &= ~bit_) == 0)
      clock_.busy_ &= ~(std::uint64_t{1} << wait);
  }
  bool is_due_in_next_cycle() const { return (clock_.wheel_[(clock_.now_ + 1) % Clock::kWheelSize] & bit_) != 0; }
  /// Asks for exchange() in this cycle, or for a tick in a later one.
  void exchange_in(Cycle cycle);

 private:
  friend class Clock;
  Clock& clock_;
  std::uint64_t bit_;
};

inline void Clock::wake(std::uint64_t block, Cycle at) {
  if (at - now_ < kWheelSize) [[likely]] {
    wake_soon(block, at);
  } else if (at != kNever) {
    wake_distant(block, at);
  }
}

}  // namespace vp
