#pragma once

#include "models/bus/snoop_port.h"

namespace vp::test {

/// Answers the snoops of a manager that keeps no lines.
struct EmptyCache final : Block {
  using Block::Block;
  Cycle tick(Cycle /*now*/) override { return kNever; }
  SnoopPort snoops{*this};
};

}  // namespace vp::test
