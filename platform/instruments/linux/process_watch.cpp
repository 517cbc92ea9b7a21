#include "platform/instruments/linux/process_watch.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "models/bus/archive.h"
#include "models/isa/csr_numbers.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/linux/job.h"
#include "platform/sim/core_memory.h"

namespace vp::linux {

ProcessWatch::Hart::Hart(Simulation& run, unsigned number)
    : run(run), program(run.plan.images[run.plan.programs[number]]), number(number) {
  want_commits(false);
  want_only_stores_to(std::array{kProcessEndsAddress, kEndedCoreAddress});
}

void ProcessWatch::Hart::on_store(const Store& store, Cycle /*now*/) {
  const RunPlan& plan = run.plan;
  if (store.address == kEndedCoreAddress) {
    saw_victim_end = store.value == plan.config.victim() && plan.images[plan.programs[store.value]].is_process;
  } else if (store.address == kProcessEndsAddress && program.is_process && program.linked_pc(store.pc)) {
    has_ended = plan.expected[number] || !program.named(symbols::kMetric).empty();
  }
  if (saw_victim_end || has_ended) run.soc.clock.stop();
}

ProcessWatch::ProcessWatch(Simulation& run) : run_(run) {
  for (unsigned hart = 0; hart < run.soc.cores(); ++hart)
    run.soc.core(hart).tile.add_observer(harts_.emplace_back(run, hart));
}

void ProcessWatch::serve() {
  for (Hart& hart : harts_) {
    if (std::exchange(hart.has_ended, false)) run_.ended_processes[hart.number] = variables_of(hart);
    if (std::exchange(hart.saw_victim_end, false)) run_.roi.mark_exit();
  }
}

void ProcessWatch::serialize(Archive& archive) {
  archive.part("ended processes", [&] {
    for (std::optional<Image>& ended : run_.ended_processes) {
      if (!archive.value(ended.has_value())) continue;
      std::vector<Image::Segment>& segments = (ended ? *ended : ended.emplace()).segments;
      segments.resize(archive.value(static_cast<std::uint16_t>(segments.size())));
      for (Image::Segment& segment : segments) archive(segment.address, segment.size, segment.bytes);
    }
  });
}

Image ProcessWatch::variables_of(const Hart& hart) {
  constexpr Address kPage = 4096;
  const std::uint64_t satp = run_.soc.core(hart.number).tile.read_csr(isa::csr::kSatp).value_or(0);
  CoreMemory memory(run_.soc);
  Image ended;
  for (const Image::Segment& first_values : hart.program.segments) {
    if (first_values.executable) continue;
    Image::Segment& segment = ended.segments.emplace_back(first_values);
    // A page that the process never touched is not mapped, and has those values still.
    for (Address at = segment.address, bytes = 0; at < segment.end(); at += bytes) {
      bytes = std::min(segment.end() - at, kPage - at % kPage);
      const std::optional<Address> physical = memory.translate(hart.number, satp, at);
      if (!physical) continue;
      segment.bytes.resize(std::max(segment.bytes.size(), at + bytes - segment.address));
      memory.read(hart.number, *physical, std::span(segment.bytes).subspan(at - segment.address, bytes));
    }
  }
  return ended;
}

}  // namespace vp::linux
