#include "models/devices/plic.h"

#include <bit>

namespace vp {

Plic::Plic(const sc_core::sc_module_name& name, Clock& clock, bool errata)
    : Peripheral(name, clock, VP_PLIC_BASE, VP_PLIC_SIZE) {
  declare({
      {.offset = VP_PLIC_PRIORITY,
       .count = kSources,
       .read = [this](unsigned source) { return priority_[source]; },
       .write =
           [this](unsigned source, const WordAccess& access) {
             if (source != kNoSource) priority_[source] = access.merged(priority_[source]) & VP_PLIC_MAX_PRIORITY;
           }},
      {.offset = VP_PLIC_PENDING,
       .count = kSources / kWordBits,
       .read = [this](unsigned word) { return pending_[word]; }},
      {.offset = VP_PLIC_THRESHOLD,
       .count = kContexts,
       .stride = VP_PLIC_CONTEXT_STRIDE,
       .read = [this](unsigned context) { return threshold_[context]; },
       .write =
           [this](unsigned context, const WordAccess& access) {
             threshold_[context] = access.merged(threshold_[context]) & VP_PLIC_MAX_PRIORITY;
           }},
      {.offset = VP_PLIC_CLAIM,
       .count = kContexts,
       .stride = VP_PLIC_CONTEXT_STRIDE,
       .read = [this](unsigned context) { return most_urgent(context); },
       .after_read = [this](unsigned context) { claim(context); },
       .after_write = [this](unsigned context, const WordAccess& access) { complete(context, access.merged(0)); }},
  });
  for (unsigned context = 0; context < kContexts; ++context) {
    SourceSet& enabled = enabled_[context];
    declare({{.offset = VP_PLIC_ENABLE + Address{context} * VP_PLIC_ENABLE_STRIDE,
              .count = kSources / kWordBits,
              .read = [&enabled](unsigned word) { return enabled[word]; },
              .write =
                  [&enabled, errata](unsigned word, const WordAccess& access) {
                    const std::uint32_t written = access.merged(enabled[word]);
                    if (errata) enabled = {};
                    enabled[word] = written;
                    enabled[0] &= ~bit_of(kNoSource);
                  }}});
  }
}

Input<InterruptLines>& Plic::sources(unsigned first_source) {
  check(first_source != kNoSource && first_source < kSources, "the PLIC has no such source");
  return groups_.try_emplace(first_source, *this).first->second.input;
}

Cycle Plic::update(Cycle now) {
  for (auto& [first_source, group] : groups_) {
    while (const auto levels = group.input.take(now)) group.levels = *levels;
    for (InterruptLines high = group.levels; high != 0; high &= high - 1)
      request(first_source + std::countr_zero(high));
  }
  InterruptLines lines = 0;
  for (unsigned context = 0; context < kContexts; ++context) {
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
    for (std::uint32_t waiting = pending_[word] & enabled_[context][word]; waiting != 0; waiting &= waiting - 1) {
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
  claimed_[source / kWordBits] &= ~(bit_of(source) & enabled_[context][source / kWordBits]);
}

}  // namespace vp
