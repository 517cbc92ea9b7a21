#include "models/core/fast/core_bus.h"

#include <bit>

namespace vp::cva6 {

Client CoreBus::Arbiter::release() {
  waiting &= ~(1U << chosen);
  return std::exchange(chosen, kNobody);
}

void CoreBus::choose(CycleState& cycle, Channel channel) {
  arbiters_[channel].chosen = cycle.data([channel, waiting = unsigned{arbiters_[channel].waiting}](Datapath& data) {
    Turn& turn = data.bus_turns[channel];
    const auto wants = [waiting](Client client) { return (waiting >> client & 1) != 0; };
    Client chosen = !wants(kData) || (wants(kUncached) && (turn & 1) != 0) ? kUncached : kData;
    if (wants(kFetch) && (!wants(chosen) || (turn & 2) != 0)) chosen = kFetch;
    const unsigned later = waiting & ~1U << turn;
    turn = std::countr_zero(later != 0 ? later : waiting);
    return chosen;
  });
}

void CoreBus::take_handshakes(CycleState& cycle, const BusNews& news) {
  changed_ = true;
  cycle.moved();
  if (news.read_accepted) now_.read_accepted = arbiters_[kRead].chosen;
  if (news.reader != kNobody) {
    reader_ = news.reader;
    next_beat_ = 0;
    beats_ = news.beats;
    shared_ = news.shared;
  }
  take_beat();

  atomic_result_ |= news.atomic;
  if (!news.atomic) {
    now_.written = news.written;
    now_.exclusive_ok = news.exclusive_ok;
  }
  const bool last_beat = collector_ != kNobody && beats_left_ != 0 && --beats_left_ == 0;
  if (last_beat) now_.write_sent = collector_;
  may_send_write_ = last_beat || news.write_free;
}

void CoreBus::take_beat() {
  if (reader_ != kNobody) {
    now_.reader = reader_;
    now_.shared = shared_;
    now_.beat = next_beat_++;
    now_.last = next_beat_ == beats_;
    if (now_.last) reader_ = kNobody;
  } else if (std::exchange(atomic_result_, false)) {
    now_.reader = kUncached;
    now_.last = true;
  }
}

void CoreBus::arbitrate(CycleState& cycle) {
  Arbiter& reads = arbiters_[kRead];
  if (now_.read_accepted != kNobody) {
    reads.release();
  } else if (reads.waiting != 0 && reads.chosen == kNobody) {
    choose(cycle, kRead);
    cycle.outside([client = reads.chosen](Datapath& data) { data.link.send_read(data.requests[client]); });
  }

  Arbiter& writes = arbiters_[kWrite];
  if (writes.waiting != 0 && writes.chosen == kNobody) choose(cycle, kWrite);
  if (collector_ != kNobody) {
    const auto send = [client = collector_](Datapath& data) { return data.link.send_write(data.requests[client]); };
    if (std::exchange(may_send_write_, false) && cycle.outside(send)) collector_ = kNobody;
  } else if (writes.chosen != kNobody) {
    collector_ = writes.release();
    beats_left_ = collector_ == kData ? kL1LineBytes / kBeatBytes : 1;
    cycle.moved();
  }
  now_ = {};
  transferring_ = reader_ != kNobody || atomic_result_ || (collector_ != kNobody && beats_left_ != 0);
  changed_ = (reads.waiting != 0 && reads.chosen == kNobody) || writes.waiting != 0;
}

}  // namespace vp::cva6
