#include "models/bus/clock.h"

#include <bit>
#include <utility>

#include "models/bus/check.h"

namespace vp {
namespace {

constexpr double kPeriodNs = 50;  // The board's 20 MHz. Only models from outside ever see it.

}  // namespace

Clock::Clock(const sc_core::sc_module_name& name, const ClockConfig& config)
    : sc_module(name),
      config_(config),
      sleep_(config.sleep),
      period_(sc_core::sc_time(kPeriodNs, sc_core::SC_NS).value()),
      shuffler_(config.shuffle_seed) {
  check(config.batch > 0, "a batch needs at least one cycle");
  distant_.fill(kNever);
  SC_METHOD(run_batch);
}

std::uint64_t Clock::attach(Block& block) {
  check(blocks_.size() < kMaxBlocks, "too many blocks on one clock");
  const std::uint64_t bit = std::uint64_t{1} << blocks_.size();
  order_.push_back(blocks_.size());
  blocks_.push_back(&block);
  wake(bit, 0);
  return bit;
}

bool Clock::idle() const { return busy_slots_ == 0 && first_distant_ == kNever; }

void Clock::elaborate() {
  if (!simcontext()->elaboration_done()) simcontext()->initialize(true);
}

void Clock::run(Cycle cycles) {
  if (cycles == 0) return;
  end_ = elapsed_ + cycles;
  sc_core::sc_start();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Clock::run_batch() {
  const Cycle first = elapsed_;
  const bool observed = first >= observed_from_;
  batch_end_ = observed ? first + 1 : std::min(first + config_.batch, observed_from_);
  sleep_ = config_.sleep && !observed;
  // The kernel would wrap an exception in a report of its own, so carry it across.
  try {
    if (observed) observer_->before_cycle(first);
    while (elapsed_ < std::min(end_, batch_end_)) {
      now_ = elapsed_;
      tick_awake();
      elapsed_ = sleep_ ? std::min({next_due(), end_, batch_end_}) : now_ + 1;
    }
    now_ = elapsed_ - 1;
    if (observed) observer_->after_cycle(first);
  } catch (...) {
    failure_ = std::current_exception();
  }
  next_trigger(duration(std::max<Cycle>(elapsed_ - first, 1)));
  if (failure_ || elapsed_ >= end_) sc_core::sc_pause();
}

inline void Clock::tick_awake() {
  if (first_distant_ <= now_) [[unlikely]] {
    admit_distant();
  }
  const Cycle slot = now_ % kWheelSize;
  std::uint64_t awake = std::exchange(wheel_[slot], 0);
  busy_slots_ &= ~(std::uint64_t{1} << slot);

  if (sleep_ && config_.shuffle_seed == 0) [[likely]] {
    if (awake == 0) return;
    for (; (awake & (awake - 1)) != 0; awake &= awake - 1) tick(std::countr_zero(awake));
    alone_before_ = std::min({end_, batch_end_, first_distant_});
    tick(std::countr_zero(awake));
    alone_before_ = 0;
    return;
  }
  if (config_.shuffle_seed != 0) std::shuffle(order_.begin(), order_.end(), shuffler_);
  for (const unsigned index : order_) {
    if (!sleep_ || (awake >> index & 1) != 0) tick(index);
  }
}

inline void Clock::tick(unsigned index) {
  // A tick restates the block's wishes, so a deadline that has moved is forgotten.
  const bool had_distant = std::exchange(distant_[index], kNever) != kNever;
  const Cycle due = blocks_[index]->tick(now_);
  wake(std::uint64_t{1} << index, std::max(due, now_ + 1));
  if (had_distant) [[unlikely]] {
    first_distant_ = *std::min_element(distant_.begin(), distant_.begin() + static_cast<long>(blocks_.size()));
  }
}

void Clock::wake_distant(std::uint64_t block, Cycle at) {
  check(at > now_, "a block was woken in the past");
  Cycle& due = distant_[std::countr_zero(block)];
  due = std::min(due, at);
  first_distant_ = std::min(first_distant_, at);
  alone_before_ = std::min(alone_before_, at);
}

void Clock::admit_distant() {
  for (unsigned index = 0; index < blocks_.size(); ++index) {
    if (distant_[index] <= now_) wake(std::uint64_t{1} << index, now_);
  }
}

Cycle Clock::next_due() const {
  const Cycle next = now_ + 1;
  const std::uint64_t ahead = std::rotr(busy_slots_, static_cast<int>(next % kWheelSize));
  return ahead == 0 ? first_distant_ : std::min(first_distant_, next + std::countr_zero(ahead));
}

}  // namespace vp
