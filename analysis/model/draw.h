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
};

/// The µDD as it is written, with the conditions on features.
Drawing draw_family(const Family& family);
/// The µDD of the member with the named features on and all others off.
Drawing draw_member(const Family& family, const std::vector<std::string>& features);

}  // namespace vp::cone
