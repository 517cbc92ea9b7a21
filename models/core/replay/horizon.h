#pragma once

#include <algorithm>

#include "models/bus/cycle.h"

namespace vp::replay {

/// Guesses how far a core can run ahead before its next news. A wrong guess costs a rollback, and changes no result.
class Horizon {
 public:
  void note_news(Cycle now) { last_news_ = now; }
  /// A read has been sent. An idle coherence unit accepts it at once, and that is seen a cycle later.
  void note_request(Cycle now) { expected_ = now + 2; }

  /// `next` is the first cycle that has not been simulated. The longer the quiet has lasted, the longer it will.
  Cycle from(Cycle next) const { return expected_ >= next ? expected_ : next + std::max(kLeast, next - last_news_); }

 private:
  static constexpr Cycle kLeast = 20;

  Cycle last_news_ = 0;
  Cycle expected_ = 0;
};

}  // namespace vp::replay
