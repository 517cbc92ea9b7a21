#include "platform/instruments/diagnosis/counter_stores.h"

#include <fmt/core.h>

#include <cstring>

#include "platform/counters/counter_text.h"

namespace vp {
namespace {

/// Software that sets one field after the other has finished by then.
constexpr Cycle kAssemblyCycles = 256;

}  // namespace

void CounterStores::on_store(const Store& store, std::optional<unsigned> hart, Cycle now) {
  constexpr unsigned kRepeatBytes = 16;
  constexpr unsigned kSelWord = VP_COUNTER_EVENT_SEL / sizeof(std::uint32_t);
  const auto index = static_cast<unsigned>((store.address - VP_APMU_COUNTER0) / VP_COUNTER_STRIDE);
  Counter& counter = counters_[index];
  // The page's four registers, and room for a store that runs over their end.
  std::array<std::uint32_t, 6> words{};
  words[kSelWord] = counter.event_sel;
  std::memcpy(reinterpret_cast<char*>(words.data()) + store.address % kRepeatBytes, &store.value, store.bytes);
  if (hart) counter.bits_from_cores |= words[0];
  if (words[kSelWord] != counter.event_sel) on_event_sel({index, words[kSelWord], hart, store.pc, now});
}

void CounterStores::on_event_sel(const DeadSelector& write) {
  Counter& counter = counters_[write.counter];
  counter.event_sel = write.word;
  if (counter.dead && (write.word == 0 || write.cycle >= counter.dead->cycle + kAssemblyCycles)) {
    counter.confirmed = true;
  }
  if (counter.confirmed || write.word == 0) return;
  if (write.word != counter.known_to_match && why_never_matches(write.word, topology_)) {
    counter.dead = write;
  } else {
    counter.dead.reset();
    counter.known_to_match = write.word;
  }
}

std::vector<CounterStores::DeadSelector> CounterStores::take_dead_selectors(Cycle now) {
  std::vector<DeadSelector> found;
  for (Counter& counter : counters_) {
    if (!counter.dead || counter.reported || now < counter.dead->cycle + kAssemblyCycles) continue;
    counter.confirmed = counter.reported = true;
    found.push_back(*counter.dead);
  }
  return found;
}

std::string CounterStores::warning_of(const DeadSelector& write, const std::string& place) const {
  return fmt::format("counter {} can never count: {} wrote the Event Sel {:#x} in cycle {} at {}, and {}",
                     write.counter, write.hart ? fmt::format("hart {}", *write.hart) : "the PE", write.word,
                     write.cycle, place, *why_never_matches(write.word, topology_));
}

}  // namespace vp
