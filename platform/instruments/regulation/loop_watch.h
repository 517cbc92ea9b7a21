#pragma once

#include <algorithm>
#include <optional>

#include "models/monitor/pe_status.h"
#include "platform/guest/image.h"

namespace vp {

/// Times the runtime's loop from outside: from the PE leaving the function in which it waits until it is back there.
class LoopWatch final : public PeObserver {
 public:
  explicit LoopWatch(Image::Symbol idle) : idle_(idle) {}

  void on_commit(const PeCommit& commit, Cycle now) override {
    if (!is_idle(commit.pc)) {
      busy_ = true;
      return;
    }
    if (busy_ && last_idle_) longest_ = std::max(longest_, now - *last_idle_);
    busy_ = false;
    last_idle_ = now;
  }

  /// Only entering and leaving that function matter.
  bool can_miss(const PeLoop& loop) const override {
    return std::ranges::all_of(loop.pcs, [&](std::uint32_t pc) { return is_idle(pc) == is_idle(loop.pcs.front()); });
  }

  Cycle longest() const { return longest_; }

 private:
  bool is_idle(std::uint32_t pc) const { return pc - idle_.address < idle_.size; }

  Image::Symbol idle_;
  bool busy_ = false;
  /// None during start-up, which is no loop.
  std::optional<Cycle> last_idle_;
  Cycle longest_ = 0;
};

}  // namespace vp
