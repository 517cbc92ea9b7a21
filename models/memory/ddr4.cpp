#include "models/memory/ddr4.h"

#include <algorithm>
#include <cmath>

namespace vp {

Ddr4::Ddr4(const sc_core::sc_module_name& name, Clock& clock, Address base, std::size_t bytes, const DramConfig& config)
    : Memory(name, clock, base, bytes),
      config_(config),
      step_(std::llround(1000 * config.ddr4.ck) * clock.megahertz()),
      controller_(config.ddr4) {}

Cycle Ddr4::tick(Cycle now) {
  run_until(now);
  Cycle due = kNever;
  for (const Channel channel : kChannels) {
    if (port_.request(channel) != nullptr && !accept(channel, now)) due = now + 1;
  }
  run_until(now + 1);

  if (!packets_.empty()) events.send(packets_.pop(), now);
  if (!reads_.empty() && reads_.front().ready <= now && port_.can_respond(kRead)) {
    port_.respond(*reads_.pop().payload);
    ++answered_reads_;
  }
  if (writes_.ready(now) && port_.can_respond(kWrite)) port_.respond(*writes_.pop());

  if (!packets_.empty()) due = now + 1;
  if (const Cycle next = controller_.due(); next != kNever) due = std::min(due, to_soc(next));
  return std::min({due, writes_.due(), reads_.empty() ? kNever : reads_.front().ready});
}

bool Ddr4::accept(Channel channel, Cycle now) {
  const bool has_room = channel == kRead ? !reads_.full() : !writes_.full() && write_beats_end_ <= now;
  if (!has_room || !controller_.has_room(channel) || packets_.size() > Ddr4Controller::kQueueDepth) return false;
  Payload& payload = take_request(channel);
  // The number of the read, and the source.
  const std::uint64_t tag = (answered_reads_ + reads_.size()) * kMaxSources + source_of(axi(payload).id);
  controller_.enqueue(channel, offset_of(payload), tag, to_dram(now));
  if (channel == kRead) {
    reads_.push({&payload});
  } else {
    write_beats_end_ = now + beats_of(payload);
    writes_.push(&payload, write_beats_end_ + config_.write_cycles - 1);
  }
  return true;
}

void Ddr4::run_until(Cycle cycle) {
  using Command = Ddr4Controller::Command;
  while (const std::optional<Command> command = controller_.issue_before(to_dram(cycle))) {
    const bool writes = command->kind == Command::kWrite;
    if (!writes && command->kind != Command::kRead) continue;
    const auto source = static_cast<std::uint8_t>(command->tag % kMaxSources);
    ++counts_[source][command->outcome];
    packets_.push({static_cast<std::uint8_t>(command->outcome + 1), source, writes ? 1U : 0U});
    // The cycle on the link, each way, is part of the controller's latency.
    if (!writes)
      reads_[command->tag / kMaxSources - answered_reads_].ready = to_soc(command->data_end) + config_.read_cycles - 1;
  }
}

}  // namespace vp
