#include "models/bus/clock.h"

#include <bit>
#include <stdexcept>
#include <utility>

#include "models/bus/check.h"

namespace vp {

Clock::Clock(const sc_core::sc_module_name& name, const ClockConfig& config)
    : sc_module(name),
      config_(config),
      sleep_(config.sleep),
      period_(sc_core::sc_time(1.0 / config.megahertz, sc_core::SC_US).value()),
      shuffler_(config.shuffle_seed) {
  check(config.batch > 0, "a batch needs at least one cycle");
  SC_METHOD(run_exchanges);
  sensitive << exchange_;
  dont_initialize();
  // A delta cycle in which an event has nobody to wake is no mistake.
  sc_core::sc_report_handler::set_actions(sc_core::SC_ID_NO_SC_START_ACTIVITY_, sc_core::SC_DO_NOTHING);
}

std::uint64_t Clock::attach(Block& block) {
  const std::size_t index = order_.size();
  check(index < kMaxBlocks, "too many blocks on one clock");
  const std::uint64_t bit = std::uint64_t{1} << index;
  order_.push_back(index);
  blocks_[index] = &block;
  wake(bit, 0);
  return bit;
}

bool Clock::idle() const {
  return busy_ < 2 && wheel_[now_ % kWheelSize] == 0 && first_distant_ == kNever && exchanging_ == 0 &&
         !sc_core::sc_pending_activity(simcontext());
}

void Clock::elaborate() {
  if (!simcontext()->elaboration_done()) simcontext()->initialize(true);
}

void Clock::run(Cycle cycles) {
  if (cycles == 0) return;
  elaborate();
  end_ = elapsed_ + cycles;
  while (elapsed_ < end_) run_batch();
}

void Clock::run_batch() {
  const Cycle first = elapsed_;
  const bool observed = first >= observed_from_;
  const Cycle planned_end =
      observed ? first + 1 : std::min({end_, first + config_.batch, observed_from_, std::max(kernel_due(), first) + 1});
  batch_end_ = planned_end;
  attention_ = std::min(batch_end_, first_distant_);
  sleep_ = config_.sleep && !observed;
  in_order_ = sleep_ && config_.shuffle_seed == 0;
  if (observed) observer_->before_cycle(first);
  in_order_ ? tick_in_order() : tick_shuffled_or_all();
  advance_to(batch_end_ - 1);
  elapsed_ = batch_end_;
  for (unsigned index = 0; index < order_.size() && elapsed_ < planned_end; ++index) blocks_[index]->rewind(elapsed_);
  run_kernel();
  if (observed) observer_->after_cycle(first);
}

Cycle Clock::kernel_due() const {
  if (exchanging_ != 0) return now_;
  return (simcontext()->time_stamp() + sc_core::sc_time_to_pending_activity(simcontext())).value() / period_;
}

// The clock has no timed event of its own. One would change the order in which the kernel wakes processes that are due
// at the same time, and so make their results depend on the batch.
void Clock::run_kernel() {
  const sc_core::sc_time edge = duration(now_);
  const sc_core::sc_time& time = simcontext()->time_stamp();
  while (time < edge || kernel_due() <= now_) {
    if (time < edge) {
      sc_core::sc_start(edge - time);
    } else {
      if (exchanging_ != 0 && !sc_core::sc_pending_activity_at_current_time(simcontext())) {
        exchange_.notify(sc_core::SC_ZERO_TIME);
      }
      sc_core::sc_start(sc_core::sc_time_to_pending_activity(simcontext()));
    }
    if (simcontext()->sim_status() != sc_core::SC_SIM_OK) {
      throw std::runtime_error("a SystemC model stopped the simulation with sc_stop(); let the guest end the run");
    }
  }
}

void Clock::run_exchanges() {
  for (std::uint64_t blocks = std::exchange(exchanging_, 0); blocks != 0; blocks &= blocks - 1) {
    Block& block = *blocks_[std::countr_zero(blocks)];
    block.wake(std::max(block.exchange(now_), now_ + 1));
  }
}

Cycle Clock::next_edge(const sc_core::sc_time& delay) const {
  const sc_core::sc_time time = std::max(simcontext()->time_stamp(), duration(now_)) + delay;
  return (time.value() + period_ - 1) / period_;
}

inline void Clock::tick(unsigned index) {
  const std::uint64_t bit = std::uint64_t{1} << index;
  // A tick restates the block's wishes, so a deadline that has moved is forgotten.
  if ((distant_blocks_ & bit) != 0) [[unlikely]] {
    forget_distant(bit);
  }
  const Cycle due = blocks_[index]->tick(now_);
  wake(bit, std::max(due, now_ + 1));
}

void Clock::tick_in_order() {
  for (Cycle next = elapsed_;; next = next_due()) {
    if (next >= attention_) [[unlikely]] {
      if (next >= batch_end_) return;
      advance_to(next);
      admit_distant();
    } else {
      busy_ >>= next - now_;
      elapsed_ = now_ = next;
    }
    // A tick may move now_, and may add a later block to its cycle.
    while (const std::uint64_t awake = wheel_[now_ % kWheelSize]) {
      wheel_[now_ % kWheelSize] = awake & (awake - 1);
      passed_ = awake ^ (awake - 1);
      tick(std::countr_zero(awake));
    }
  }
}

void Clock::tick_shuffled_or_all() {
  for (Cycle next = elapsed_; next < batch_end_; next = sleep_ ? next_due() : now_ + 1) {
    advance_to(next);
    admit_distant();
    if (config_.shuffle_seed != 0) std::shuffle(order_.begin(), order_.end(), shuffler_);
    std::uint64_t& awake = wheel_[now_ % kWheelSize];
    passed_ = 0;
    for (const unsigned index : order_) {
      passed_ |= std::uint64_t{1} << index;
      if (!sleep_ || (awake >> index & 1) != 0) tick(index);
    }
    awake = 0;
  }
}

void Clock::wake_distant(std::uint64_t block, Cycle at) {
  check(at > now_, "a block was woken in the past");
  Cycle& due = distant_[std::countr_zero(block)];
  due = (distant_blocks_ & block) != 0 ? std::min(due, at) : at;
  distant_blocks_ |= block;
  first_distant_ = std::min(first_distant_, at);
  attention_ = std::min(attention_, at);
}

void Clock::forget_distant(std::uint64_t block) {
  distant_blocks_ &= ~block;
  first_distant_ = kNever;
  for (std::uint64_t left = distant_blocks_; left != 0; left &= left - 1)
    first_distant_ = std::min(first_distant_, distant_[std::countr_zero(left)]);
  attention_ = std::min(batch_end_, first_distant_);
}

void Clock::admit_distant() {
  for (std::uint64_t left = distant_blocks_; left != 0; left &= left - 1) {
    if (distant_[std::countr_zero(left)] <= now_) wake(left & -left, now_);
  }
}

void Block::exchange_in(Cycle cycle) {
  if (cycle > clock_.now_) return wake(cycle);
  clock_.exchanging_ |= bit_;
  clock_.end_batch();
}

}  // namespace vp
