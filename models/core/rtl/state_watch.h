#pragma once

#include <cstddef>
#include <span>
#include <vector>

class VerilatedContext;

namespace vp {

/// Tells whether any signal of a Verilated design has changed, other than its public ones.
class StateWatch {
 public:
  /// `state` is the object in which Verilator keeps all signals of the one design in `context`.
  StateWatch(std::span<const std::byte> state, VerilatedContext& context);

  void remember();
  bool unchanged() const;

 private:
  std::vector<std::span<const std::byte>> watched_;
  std::vector<std::byte> remembered_;
};

}  // namespace vp
