#pragma once

namespace vp {

[[noreturn]] void fail_invariant(const char* what, const char* function);

/// Throws std::logic_error if a model's invariant is broken: a bug of ours, never a user's mistake.
inline void check(bool holds, const char* what, const char* function = __builtin_FUNCTION()) {
  if (!holds) [[unlikely]] {
    fail_invariant(what, function);
  }
}

}  // namespace vp
