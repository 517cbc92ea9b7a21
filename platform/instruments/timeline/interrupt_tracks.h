#pragma once

#include <fmt/core.h>

#include <bit>
#include <map>

#include "platform/instruments/timeline/slice_track.h"
#include "platform/instruments/trace/step_log.h"
#include "platform/soc/soc.h"

namespace vp {

/// A row for each source of the PLIC, with a slice from a request to its claim, and for each line of the CLINT, with a
/// slice while it is high.
class InterruptTracks final : PlicObserver {
 public:
  /// Before elaboration.
  InterruptTracks(Canvas& canvas, Soc& soc) : canvas_(canvas), group_(canvas.file.add_group("Interrupts")) {
    soc.plic.add_observer(*this);
    soc.clint.timer.bind(timer_);
    soc.clint.software.bind(software_);
  }

  void draw_until(Cycle cycle) {
    plic_changes_.take(cycle, [this](const Change& change) {
      draw(source_name(change.index), change,
           fmt::format("claimed by hart {}{}", change.context / 2, change.context % 2 != 0 ? " as supervisor" : ""));
    });
    for (ClintLines* lines : {&timer_, &software_}) {
      lines->changes.take(cycle, [&](const Change& change) {
        draw(fmt::format("{} of hart {}", lines->kind, change.index), change, "cleared");
      });
    }
  }

  void finish(Cycle end) {
    for (auto& [name, track] : tracks_) track.close_all(end, "still pending when the run ended");
  }

 private:
  static std::string source_name(unsigned source) {
    if (source == VP_IRQ_UART) return "UART";
    if (source - VP_IRQ_COUNTER0 < VP_NUM_COUNTERS) return fmt::format("counter {}", source - VP_IRQ_COUNTER0);
    return fmt::format("source {}", source);
  }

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

    void deliver(const InterruptLines& lines, Cycle visible) override {
      for (InterruptLines changed = lines ^ levels; changed != 0; changed &= changed - 1) {
        const unsigned hart = std::countr_zero(changed);
        changes.add({visible, hart, (lines >> hart & 1) != 0});
      }
      levels = lines;
    }

    const char* kind;
    InterruptLines levels = 0;
    Backlog<Change> changes;
  };

  void on_request(unsigned source, Cycle now) override { plic_changes_.add({now, source, true}); }
  void on_claim(unsigned source, unsigned context, Cycle now) override {
    plic_changes_.add({now, source, false, context});
  }

  void draw(const std::string& name, const Change& change, std::string_view outcome) {
    auto& [label, track] = *tracks_.try_emplace(name, canvas_, group_, name).first;
    if (change.raised) {
      track.open({label}, change.cycle);
    } else {
      track.close_all(change.cycle, outcome);
    }
  }

  Canvas& canvas_;
  EventFile::Group group_;
  Backlog<Change> plic_changes_;
  ClintLines timer_{"timer"};
  ClintLines software_{"software"};
  /// By the name of the row and of its slices.
  std::map<std::string, SliceTrack> tracks_;
};

}  // namespace vp
