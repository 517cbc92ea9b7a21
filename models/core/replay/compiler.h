#pragma once

#include <cstddef>
#include <memory>

#include "models/core/replay/op.h"

namespace vp::replay {

/// Unrolls the replay's loop along the paths that it often takes, into x86-64 code that calls the operations one after
/// the other. The host's predictor cannot learn which operation follows which, once the guest's branches are irregular.
class Compiler {
 public:
  /// Null on another kind of host, or one that allows no new code. The loop then does all.
  static std::unique_ptr<Compiler> make(std::size_t bytes);
  virtual ~Compiler() = default;

  /// For an operation whose type has code. Returns the first that the code leaves to the loop.
  virtual Op* enter(Position& position, Op* op) const = 0;
  /// Replays some operations from `op` on, and compiles those. Returns the next, and adds their number to `compiled`.
  virtual Op* trace(Position& position, Op* op, std::size_t& compiled) = 0;
  virtual bool full() const = 0;
  /// With the graph.
  virtual void clear() = 0;
};

}  // namespace vp::replay
