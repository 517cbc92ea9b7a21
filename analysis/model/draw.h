#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/model/family.h"

namespace vp::cone {

struct Drawing {
  /// In Graphviz's DOT language.
  std::string dot;
  std::size_t nodes = 0;
  bool has_marked_path = false;
};

/// The µDD as it is written, with the conditions on features.
Drawing draw_family(const Family& family);
/// The µDD of the member with the named features on and all others off. `constraint` is a broken a.v <= 0, or empty:
/// the counters with a > 0 are marked with the paths that count them, and those with a < 0 in another colour.
Drawing draw_member(const Family& family, const std::vector<std::string>& features, const Vector& constraint = {});

}  // namespace vp::cone
