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

ProcessWatch::Hart::Hart(Simulation& run, unsigned number) : run(run), number(number) {
  want_commits(false);
  want_only_stores_to(std::array{kProcessEndsAddress, kEndedCoreAddress});
}

void ProcessWatch::Hart::on_store(const Store& store, Cycle /*now*/) {
  const RunPlan& plan = run.plan;
  if (store.address == kEndedCoreAddress)
    saw_victim_end = store.value == plan.config.victim() && plan.images[plan.programs[store.value]].is_process;
  // A process may have moved. What is compiled here has addresses of its own.
  for (unsigned core = 0; store.address == kProcessEndsAddress && core < run.soc.cores(); ++core) {
    const Image& program = plan.images[plan.programs[core]];
    const bool has_results = plan.expected[core] || !program.named(symbols::kMetric).empty();
    if (program.is_process && has_results && program.linked_pc(store.pc) && ended != number) ended = core;
  }
  if (saw_victim_end || ended) run.soc.clock.stop();
}

ProcessWatch::ProcessWatch(Simulation& run) : run_(run) {
  for (unsigned hart = 0; hart < run.soc.cores(); ++hart)
    run.soc.core(hart).tile.add_observer(harts_.emplace_back(run, hart));
}

void ProcessWatch::serve() {
  for (Hart& hart : harts_) {
    if (const std::optional<unsigned> core = std::exchange(hart.ended, std::nullopt))
      run_.ended_processes[*core] = variables_of(run_.plan.images[run_.plan.programs[*core]], hart.number);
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

Image ProcessWatch::variables_of(const Image& program, unsigned hart) {
  constexpr Address kPage = 4096;
  const std::uint64_t satp = run_.soc.core(hart).tile.read_csr(isa::csr::kSatp).value_or(0);
  CoreMemory memory(run_.soc);
  Image ended;
  for (const Image::Segment& first_values : program.segments) {
    if (first_values.executable) continue;
    Image::Segment& segment = ended.segments.emplace_back(first_values);
    // A page that the process never touched is not mapped, and has those values still.
    for (Address at = segment.address, bytes = 0; at < segment.end(); at += bytes) {
      bytes = std::min(segment.end() - at, kPage - at % kPage);
      const std::optional<Address> physical = memory.translate(hart, satp, at);
      if (!physical) continue;
      segment.bytes.resize(std::max(segment.bytes.size(), at + bytes - segment.address));
      memory.read(hart, *physical, std::span(segment.bytes).subspan(at - segment.address, bytes));
    }
  }
  return ended;
}

}  // namespace vp::linux
