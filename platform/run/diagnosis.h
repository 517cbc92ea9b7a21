#pragma once

#include <string>
#include <vector>

#include "platform/run/hart_watch.h"
#include "platform/soc/soc.h"

namespace vp {

/// Puts the state of a run that went wrong into words.
class Diagnosis {
 public:
  Diagnosis(const RunPlan& plan, Soc& soc, const std::vector<HartWatch>& harts)
      : plan_(plan), soc_(soc), harts_(harts) {}

  std::string trap_loop(unsigned hart) const;
  std::string unmapped(const UnmappedAccess& access) const;
  /// `headline`, and then a line for each hart and the PE.
  std::vector<std::string> with_state(std::string headline) const;

 private:
  std::string place(Address pc) const;
  std::string place_on_pe(Address pc) const;
  std::string describe(const Trap& trap) const;
  std::string hart_state(unsigned hart) const;
  std::string pe_state() const;

  const RunPlan& plan_;
  Soc& soc_;
  const std::vector<HartWatch>& harts_;
};

}  // namespace vp
