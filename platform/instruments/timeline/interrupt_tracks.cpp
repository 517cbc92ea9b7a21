#include "platform/instruments/timeline/interrupt_tracks.h"

#include <fmt/core.h>

#include <bit>

namespace vp {
namespace {

std::string source_name(unsigned source) {
  if (source == VP_IRQ_UART) return "UART";
  if (source - VP_IRQ_COUNTER0 < VP_NUM_COUNTERS) return fmt::format("counter {}", source - VP_IRQ_COUNTER0);
  return fmt::format("source {}", source);
}

}  // namespace

InterruptTracks::InterruptTracks(Canvas& canvas, Soc& soc)
    : canvas_(canvas), group_(canvas.file.add_group("Interrupts")) {
  soc.plic.add_observer(*this);
  soc.clint.timer.bind(timer_);
  soc.clint.software.bind(software_);
}

void InterruptTracks::ClintLines::deliver(const InterruptLines& lines, Cycle visible) {
  for (InterruptLines changed = lines ^ levels; changed != 0; changed &= changed - 1) {
    const unsigned hart = std::countr_zero(changed);
    changes.add({visible, hart, (lines >> hart & 1) != 0});
  }
  levels = lines;
}

void InterruptTracks::draw_until(Cycle cycle) {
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

void InterruptTracks::draw(const std::string& name, const Change& change, std::string_view outcome) {
  auto& [label, track] = *tracks_.try_emplace(name, canvas_, group_, name).first;
  if (change.raised) {
    track.open({label}, change.cycle);
  } else {
    track.close_all(change.cycle, outcome);
  }
}

void InterruptTracks::finish(Cycle end) {
  for (auto& [name, track] : tracks_) track.close_all(end, "still pending when the run ended");
}

}  // namespace vp
