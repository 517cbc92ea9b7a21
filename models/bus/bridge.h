#pragma once

#include "models/bus/clock.h"

namespace vp {

/// A block between ours and ordinary SystemC models, which does all its work in exchange(). It adds no cycle: what a
/// model does at kernel time t, annotation included, counts as sent in the first cycle that begins at t or later.
class Bridge : public Block {
 public:
  using Block::Block;

  Cycle tick(Cycle now) final {
    exchange_in(now);
    return kNever;
  }
};

}  // namespace vp
