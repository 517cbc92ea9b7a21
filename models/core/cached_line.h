#pragma once

#include "models/bus/transaction.h"

namespace vp {

/// A line in a data cache, with its MOESI state.
struct CachedLine {
  L1Line data{};
  bool dirty = false;
  bool shared = false;
};

}  // namespace vp
