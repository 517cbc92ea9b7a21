#include "models/bus/check.h"

#include <fmt/core.h>

#include <stdexcept>

namespace vp {

void fail_invariant(const char* what, const char* function) {
  throw std::logic_error(fmt::format("{} (in {})", what, function));
}

}  // namespace vp
