#pragma once

#include <map>

#include "platform/instruments/timeline/slice_track.h"
#include "platform/instruments/trace/backlog.h"
#include "platform/soc/soc.h"

namespace vp {

/// A row for each source of the PLIC, with a slice from a request to its claim, and for each line of the CLINT, with a
/// slice while it is high.
class InterruptTracks final : PlicObserver {
 public:
  /// Before elaboration.
  InterruptTracks(Canvas& canvas, Soc& soc);

  void draw_until(Cycle cycle);
  void finish(Cycle end);

 private:
  struct Change {
    Cycle cycle = 0;
    /// A source, or a hart.
    unsigned index = 0;
    bool raised = false;
    /// Of a claim.
    unsigned context = 0;
  };

  struct ClintLines final : Receiver<InterruptLines> {
    explicit ClintLines(const char* lines_kind) : kind(lines_kind) {}
    void deliver(const InterruptLines& lines, Cycle visible) override;

    const char* kind;
    InterruptLines levels = 0;
    Backlog<Change> changes;
  };

  void on_request(unsigned source, Cycle now) override { plic_changes_.add({now, source, true}); }
  void on_claim(unsigned source, unsigned context, Cycle now) override {
    plic_changes_.add({now, source, false, context});
  }
  void draw(const std::string& name, const Change& change, std::string_view outcome);

  Canvas& canvas_;
  EventFile::Group group_;
  Backlog<Change> plic_changes_;
  ClintLines timer_{"timer"};
  ClintLines software_{"software"};
  /// By the name of the row and of its slices.
  std::map<std::string, SliceTrack> tracks_;
};

}  // namespace vp
