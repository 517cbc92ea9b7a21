#include "models/memory/snoop_round.h"

#include <bit>

#include "models/bus/check.h"

namespace vp {

void SnoopRound::begin(unsigned requester, Address line, Coherence kind, Cycle at) {
  requester_ = place_of(requester);
  awaited_ = ((1U << caches_.size()) - 1) & ~(1U << requester);
  found_ = passes_dirty_ = false;
  snoop_ = {line, kind};
  for (std::uint32_t cores = awaited_; cores != 0; cores &= cores - 1)
    caches_[std::countr_zero(cores)]->send(snoop_, at);
}

bool SnoopRound::complete(Cycle now) {
  for (std::uint32_t cores = awaited_; cores != 0; cores &= cores - 1) {
    const unsigned core = std::countr_zero(cores);
    const SnoopPort::Answer* answer = caches_[core]->answer(now);
    if (answer == nullptr) continue;
    awaited_ &= ~(1U << core);
    if (!answer->hit) continue;
    found_ = true;
    data_ = answer->data;
    if (answer->dirty && snoop_.invalidates()) {
      check(!passes_dirty_, "two caches held one line dirty");
      passes_dirty_ = true;
      note_write(snoop_.line);
      passed_[requester_] = {snoop_.line, data_};
      for (Glance& glance : glances_) {
        if (glance.line == snoop_.line) glance.dirty = data_;
      }
    }
  }
  return awaited_ == 0;
}

void SnoopRound::begin_fetch(unsigned core, Address line, Cycle now) {
  Glance& glance = glances_[place_of(core)];
  glance.line = line;
  glance.dirty.reset();
  for (const Passed& passed : passed_) {
    if (passed.line == line) glance.dirty = passed.data;
  }
  // Its own cache too, which may have taken the line from the writer's.
  for (SnoopPort* cache : caches_) cache->show(glance, now);
}

void SnoopRound::note_write(Address line) {
  for (Passed& passed : passed_) {
    if (passed.line == line) passed.line = kNever;
  }
}

void SnoopRound::overlay(Payload& read) {
  for (const Passed& passed : passed_) {
    if (passed.line != kNever) copy_overlap(read, passed.line, passed.data);
  }
  for (const SnoopPort* cache : caches_) cache->overlay(read);
}

}  // namespace vp
