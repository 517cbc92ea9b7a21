#pragma once

#include <functional>

#include "models/bus/snoop_port.h"
#include "models/bus/wires.h"
#include "platform/cli/pe_test/test_case.h"

namespace vp::pe_test {

/// Does the resident stub's part of vp/halt.h over the bus, and nothing else.
class StubCore final : public Block {
 public:
  /// An idle core is ready from kNever. The channel is read `reaction_cycles` after the line has risen.
  StubCore(const sc_core::sc_module_name& name, Clock& clock, unsigned index, Cycle ready_from, Cycle reaction_cycles,
           std::function<void(const Decision&)> on_decision);
  Cycle tick(Cycle now) override;

  /// When the line rose for a command that has not been read yet; otherwise kNever.
  Cycle unread_since() const {
    if (step_ == Step::kEnable) return kNever;
    return step_ == Step::kRead ? raised_at_ : rise_;
  }

  ManagerPort bus{"bus", *this};
  /// Never asked, since no stand-in touches DRAM.
  SnoopPort snoops{*this};
  Input<InterruptLines> interrupts{*this};

 private:
  /// The access that is next, or under way.
  enum class Step { kEnable, kAcknowledge, kNone, kRead };

  void send();
  void finish(const Payload& response);

  unsigned index_;
  Cycle ready_from_;
  Cycle reaction_cycles_;
  std::function<void(const Decision&)> on_decision_;
  PayloadPool pool_;
  Step step_ = Step::kEnable;
  bool sent_ = false;
  bool line_ = false;
  /// The line's latest rise that no read has been started for, and the one that is being read.
  Cycle rise_ = kNever;
  Cycle raised_at_ = 0;
};

}  // namespace vp::pe_test
