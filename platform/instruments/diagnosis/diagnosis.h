#pragma once

#include <string>
#include <vector>

#include "platform/instruments/diagnosis/run_state.h"

namespace vp {

/// Puts the state of a run that is slow, or went wrong, into words.
class Diagnosis {
 public:
  explicit Diagnosis(const RunState& run) : run_(run) {}

  std::string trap_loop(unsigned hart) const;
  std::string unmapped(const UnmappedAccess& access) const;
  /// If a hart has had one.
  std::optional<std::string> stack_overflow() const;
  std::string deadlock(unsigned hart) const;
  /// Of a hart that has trapped for want of an FPU.
  std::string floating_point(unsigned hart) const;

  /// For each core "function()", "halted", "wfi", "ROM" or "off", between commas.
  std::string activity() const;
  /// For each hart and the PE its place, what it waits for and its last instructions; the likely causes.
  /// `is_fault`: the headline is the cause of the end, so whatever else is amiss is not.
  void add_state(bool is_fault, std::vector<std::string>& lines) const;

 private:
  bool is_halted(unsigned hart) const { return run_.plan.firmware && run_.halts[hart].halted_since(); }
  std::string describe(const Trap& trap) const;
  std::string hart_state(unsigned hart) const;
  std::optional<std::string> awaited_by_hart(unsigned hart) const;
  void add_hart(unsigned hart, std::vector<std::string>& lines) const;
  void add_pe(std::vector<std::string>& lines) const;
  std::vector<std::string> likely_causes(bool is_fault) const;

  const RunState& run_;
};

}  // namespace vp
