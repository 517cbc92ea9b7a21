#include "models/core/rtl/state_watch.h"

#include <verilated.h>
#include <verilated_syms.h>

#include <algorithm>
#include <cstring>

#include "models/bus/check.h"

namespace vp {
namespace {

using Bytes = std::span<const std::byte>;

std::vector<Bytes> public_signals(VerilatedContext& context) {
  std::vector<Bytes> signals;
  for (const auto& [path, scope] : *context.scopeNameMap()) {
    if (scope->varsp() == nullptr) continue;
    for (const auto& [name, signal] : *scope->varsp()) {
      signals.emplace_back(static_cast<const std::byte*>(signal.datap()), signal.totalSize());
    }
  }
  std::ranges::sort(signals, {}, &Bytes::data);
  return signals;
}

}  // namespace

StateWatch::StateWatch(Bytes state, VerilatedContext& context) : remembered_(state.size()) {
  for (const Bytes signal : public_signals(context)) {
    const auto offset = static_cast<std::size_t>(signal.data() - state.data());
    check(offset < state.size(), "a public signal lies outside the design's state");
    if (offset != 0) watched_.push_back(state.first(offset));
    state = state.subspan(offset + signal.size());
  }
  watched_.push_back(state);
}

void StateWatch::remember() {
  std::byte* copy = remembered_.data();
  for (const Bytes part : watched_) copy = std::copy(part.begin(), part.end(), copy);
}

bool StateWatch::unchanged() const {
  const std::byte* copy = remembered_.data();
  for (const Bytes part : watched_) {
    if (std::memcmp(part.data(), copy, part.size()) != 0) return false;
    copy += part.size();
  }
  return true;
}

}  // namespace vp
