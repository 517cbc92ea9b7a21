#pragma once

#include <cstddef>
#include <memory>

#include "common/origin.h"

namespace vp {

inline constexpr std::size_t kMaxNesting = 256;

/// Throws InputError if tables and arrays in the TOML text nest deeper than kMaxNesting. This comes before parsing,
/// because toml++ puts no limit on dotted keys, and overflows the stack on a long one.
void check_nesting(const std::shared_ptr<const SourceFile>& file);

}  // namespace vp
