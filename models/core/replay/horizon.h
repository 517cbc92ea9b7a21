#pragma once

#include <algorithm>

#include "models/bus/cycle.h"

namespace vp::replay {

/// Guesses how far a core can run ahead before its next news. A wrong guess costs a rollback, and changes no result.
class Horizon {
 public:
  /// An event that tends to follow another after the same time.
  class Echo {
   public:
    void expect(Cycle now) { since_ = now; }
    /// The delay follows a shorter one at once, and a longer one slowly.
    void arrive(Cycle now) {
      if (since_ != kNever) delay_ = std::min(now - since_, delay_ + 1);
      since_ = kNever;
    }
    Cycle due(Cycle now) const { return since_ != kNever && since_ + delay_ >= now ? since_ + delay_ : kNever; }

   private:
    Cycle since_ = kNever;
    Cycle delay_ = 1;
  };

  void note_news(Cycle now) { last_news_ = now; }

  /// `next` is the first cycle that has not been simulated. The longer the quiet has lasted, the longer it will.
  Cycle from(Cycle next) const {
    constexpr Cycle kLeast = 48;
    return std::min(
        {next + std::max(kLeast, next - last_news_), snoop.due(next), acceptance.due(next), response.due(next)});
  }

  Echo snoop;
  Echo acceptance;
  Echo response;

 private:
  Cycle last_news_ = 0;
};

}  // namespace vp::replay
