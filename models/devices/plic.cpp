#include "models/devices/plic.h"

#include <algorithm>
#include <bit>

#include "models/bus/archive.h"

namespace vp {

Plic::Plic(const sc_core::sc_module_name& name, Clock& clock, Address base, bool errata, unsigned harts)
    : Peripheral(name, clock, base, VP_PLIC_SIZE), context_count_(2 * harts) {
  const auto enable = [this, errata](unsigned word, std::uint32_t value) {
    std::uint32_t* const first = &enabled_[word - word % kSetWords];
    if (errata) std::fill_n(first, kSetWords, 0);
    enabled_[word] = value;
    *first &= ~bit_of(kNoSource);
  };
  declare({
      {.name = "priority",
       .offset = VP_PLIC_PRIORITY,
       .count = kSources,
       .mask = VP_PLIC_MAX_PRIORITY,
       .storage = priority_.data(),
       .on_write = [this](unsigned, std::uint32_t) { priority_[kNoSource] = 0; }},
      {.name = "pending",
       .offset = VP_PLIC_PENDING,
       .bytes = sizeof(SourceSet),
       .access = kReadOnly,
       .storage = pending_.data()},
      {.name = "enable",
       .offset = VP_PLIC_ENABLE,
       .count = context_count_,
       .bytes = sizeof(SourceSet),
       .stride = VP_PLIC_ENABLE_STRIDE,
       .storage = enabled_.data(),
       .on_write = enable},
      {.name = "threshold",
       .offset = VP_PLIC_THRESHOLD,
       .count = context_count_,
       .stride = VP_PLIC_CONTEXT_STRIDE,
       .mask = VP_PLIC_MAX_PRIORITY,
       .storage = threshold_.data()},
      {.name = "claim",
       .offset = VP_PLIC_CLAIM,
       .count = context_count_,
       .stride = VP_PLIC_CONTEXT_STRIDE,
       .access = kReadOnly,
       .on_read = [this](unsigned context) { return most_urgent(context); },
       .after_read = [this](unsigned context) { claim(context); }},
      {.name = "complete",
       .offset = VP_PLIC_CLAIM,
       .count = context_count_,
       .stride = VP_PLIC_CONTEXT_STRIDE,
       .access = kWriteOnly,
       .after_write = [this](unsigned context, std::uint32_t source) { complete(context, source); }},
  });
}

Input<InterruptLines>& Plic::sources(unsigned first_source) {
  check(first_source != kNoSource && first_source < kSources, "the PLIC has no such source");
  return groups_.try_emplace(first_source, *this).first->second.input;
}

void Plic::serialize(Archive& archive) {
  Peripheral::serialize(archive);
  archive(claimed_);
}

Cycle Plic::update(Cycle now) {
  for (auto& [first_source, group] : groups_) {
    while (const auto levels = group.input.take(now)) group.levels = *levels;
    for (InterruptLines high = group.levels; high != 0; high &= high - 1)
      request(first_source + std::countr_zero(high));
  }
  InterruptLines lines = 0;
  for (unsigned context = 0; context < context_count_; ++context) {
    if (priority_[most_urgent(context)] > threshold_[context]) lines |= 1U << context;
  }
  contexts.drive(lines, now);
  return kNever;
}

void Plic::request(unsigned source) {
  check(source < kSources, "a line beyond the PLIC's last source is high");
  if (((pending_[source / kWordBits] | claimed_[source / kWordBits]) & bit_of(source)) != 0) return;
  pending_[source / kWordBits] |= bit_of(source);
  for (PlicObserver* observer : observers_) observer->on_request(source, clock().now());
}

// The threshold masks a context's line, but has no say in a claim.
unsigned Plic::most_urgent(unsigned context) const {
  unsigned best = kNoSource;
  for (unsigned word = 0; word < pending_.size(); ++word) {
    const std::uint32_t enabled = enabled_[context * kSetWords + word];
    for (std::uint32_t waiting = pending_[word] & enabled; waiting != 0; waiting &= waiting - 1) {
      const unsigned source = word * kWordBits + std::countr_zero(waiting);
      if (priority_[source] > priority_[best]) best = source;
    }
  }
  return best;
}

void Plic::claim(unsigned context) {
  const unsigned source = most_urgent(context);
  if (source == kNoSource) return;
  pending_[source / kWordBits] &= ~bit_of(source);
  claimed_[source / kWordBits] |= bit_of(source);
  for (PlicObserver* observer : observers_) observer->on_claim(source, context, clock().now());
}

// The specification ignores the completion of a source that the context has not enabled.
void Plic::complete(unsigned context, unsigned source) {
  if (source >= kSources) return;
  claimed_[source / kWordBits] &= ~(bit_of(source) & enabled_[context * kSetWords + source / kWordBits]);
}

}  // namespace vp
