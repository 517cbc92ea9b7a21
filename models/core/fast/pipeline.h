#pragma once

#include "models/core/fast/commit_stage.h"
#include "models/core/fast/front_end.h"
#include "models/core/replay/engine.h"

namespace vp::cva6 {

/// The control of one core, and the one description of its timing.
class Pipeline final : public replay::Stepper {
 public:
  explicit Pipeline(Datapath& datapath) : cycle_(datapath) {}

  bool step(bool news, replay::Recorder* recorder) override;
  void write_key(replay::KeyWriter& key) override;
  void read_key(replay::KeyReader& key) override;

  void start_at(Address entry) { front_end_.start_at(entry); }
  /// That of the oldest instruction, if there is one.
  std::optional<Address> pc() const {
    return window_.committed != window_.fetched ? std::optional(window_[window_.committed].pc) : std::nullopt;
  }
  const DataCache& data_cache() const { return data_cache_; }
  /// Without the results of the instructions in flight.
  Registers committed(Registers registers) const {
    for (unsigned count = window_.committed; count != window_.issued; ++count) {
      if (const Slot& slot = window_[count]; slot.wrote && slot.cell < kSink) registers.take_back(slot.cell);
    }
    return registers;
  }

  // For a debugger.

  CommitStage& commit_stage() { return commit_; }
  /// The CSRs or the code have been changed.
  void take_changes(const Mode& mode) {
    cycle_.mode = mode;
    instruction_cache_.close();
  }

 private:
  void take_news();
  void run_cycle();
  void count_events();
  void finish_special(const Slot& slot);
  void flush();
  void describe(auto& key);

  CycleState cycle_;
  Window window_;
  Evu evu_;
  CoreBus core_bus_;
  Mmu mmu_;
  DataCache data_cache_{core_bus_};
  InstructionCache instruction_cache_{mmu_, core_bus_, data_cache_};
  LoadStoreUnit lsu_{window_, mmu_, data_cache_};
  Fpu fpu_{window_};
  IssueStage issue_{window_, lsu_, fpu_};
  CommitStage commit_{{window_, issue_, lsu_, data_cache_, evu_}};
  FrontEnd front_end_{window_, instruction_cache_};
};

}  // namespace vp::cva6
