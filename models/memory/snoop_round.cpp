#include "models/memory/snoop_round.h"

#include <algorithm>
#include <bit>
#include <string>

namespace vp {

SnoopRound::SnoopRound(Block& owner, unsigned cores) : passed_(cores + 1) {
  for (unsigned core = 0; core < cores; ++core)
    caches_.push_back(std::make_unique<ManagerPort>(("snoop" + std::to_string(core)).c_str(), owner));
}

void SnoopRound::begin(unsigned requester, Address line, Coherence kind) {
  requester_ = std::min<unsigned>(requester, caches_.size());
  awaited_ = ((1U << caches_.size()) - 1) & ~(1U << requester);
  found_ = passes_dirty_ = false;
  for (std::uint32_t cores = awaited_; cores != 0; cores &= cores - 1) {
    Payload& snoop = pool_.make(kRead, line, kL1LineBytes);
    axi(snoop).coherence = kind;
    caches_[std::countr_zero(cores)]->send(snoop);
  }
}

bool SnoopRound::complete() {
  for (std::uint32_t cores = awaited_; cores != 0; cores &= cores - 1) {
    const unsigned core = std::countr_zero(cores);
    const Payload* answer = caches_[core]->response(kRead);
    if (answer == nullptr) continue;
    const AxiFields& fields = axi(*answer);
    if (fields.shared) {
      found_ = true;
      std::ranges::copy(data_of(*answer), data_.begin());
    }
    if (fields.dirty && fields.coherence != Coherence::kReadShared) {
      check(!passes_dirty_, "two caches held one line dirty");
      passes_dirty_ = true;
      note_write(answer->get_address());
      passed_[requester_] = {answer->get_address(), data_};
    }
    caches_[core]->finish(kRead);
    awaited_ &= ~(1U << core);
  }
  return awaited_ == 0;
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
  for (const auto& cache : caches_) cache->debug(read);
}

}  // namespace vp
