#include "models/memory/ddr4_controller.h"

#include <algorithm>

#include "firmware/sdk/include/vp/regs.h"

namespace vp {
namespace {

constexpr Address kBurstsPerRow = 128;
constexpr Cycle kBurstCycles = 4;
/// Between read data and write data.
constexpr Cycle kTurnaroundCycles = 2;
/// Writes that wait go ahead of reads from the first number down to the second.
constexpr std::size_t kManyWrites = 12;
constexpr std::size_t kFewWrites = 4;
/// So that a stream of row hits starves nobody.
constexpr unsigned kMostOvertaking = 16;

Address bank_stride_of(const std::string& map) {
  constexpr std::array<Address, 3> kStrides = {kBurstsPerRow, 1,
                                               VP_DRAM_SIZE / kMaxBurstBytes / Ddr4Controller::kBanks};
  return kStrides.at(std::ranges::find(Ddr4Config::kMaps, map) - Ddr4Config::kMaps.begin());
}

void delay(Cycle& earliest, Cycle until) { earliest = std::max(earliest, until); }

}  // namespace

Ddr4Controller::Ddr4Controller(const Ddr4Config& config)
    : config_(config), bank_stride_(bank_stride_of(config.map)), refresh_due_(config.refi) {
  for (auto& queue : queues_) queue.reserve(kQueueDepth);
}

void Ddr4Controller::enqueue(Channel channel, Address offset, std::uint64_t tag, Cycle now) {
  const Address burst = offset / kMaxBurstBytes;
  const Address bank = burst / bank_stride_ % kBanks;
  const Address row = (burst / bank_stride_ / kBanks * bank_stride_ + burst % bank_stride_) / kBurstsPerRow;
  queues_[channel].push_back({burst, static_cast<unsigned>(bank), static_cast<unsigned>(row), tag});
  delay(bus_free_, now);
  choose_direction();
}

void Ddr4Controller::choose_direction() {
  const auto& [reads, writes] = queues_;
  draining_ = writes.size() >= kManyWrites || (draining_ && writes.size() > kFewWrites);
  const auto needs_a_write = [this](const Request& read) {
    return std::ranges::count(queues_[kWrite], read.burst, &Request::burst) != 0;
  };
  serving_ = draining_ || reads.empty() || std::ranges::any_of(reads, needs_a_write) ? kWrite : kRead;
}

Ddr4Controller::Command Ddr4Controller::command_for(const Request& request) const {
  const Earliest& bank = banks_[request.bank];
  const Earliest& group = groups_[request.bank % kGroups];
  Command command{.bank = request.bank, .row = request.row, .tag = request.tag};
  if (!open_rows_[request.bank]) {
    command.at = std::max({bank.activate, group.activate, rank_.activate, windows_.front()});
    command.outcome = kRowMiss;
  } else if (open_rows_[request.bank] != request.row) {
    command.kind = Command::kPrecharge;
    command.at = bank.precharge;
    command.outcome = kRowConflict;
  } else {
    command.kind = serving_ == kRead ? Command::kRead : Command::kWrite;
    command.at = std::max({bank.access[serving_], group.access[serving_], rank_.access[serving_]});
  }
  delay(command.at, bus_free_);
  command.data_end = command.at + (serving_ == kRead ? config_.cl : config_.cwl) + kBurstCycles;
  return command;
}

Ddr4Controller::Command Ddr4Controller::refresh_command() const {
  const bool any_open = std::ranges::any_of(open_rows_, [](const auto& row) { return row.has_value(); });
  Command command{any_open ? Command::kPrechargeAll : Command::kRefresh, std::max(refresh_due_, bus_free_)};
  for (const Earliest& bank : banks_) delay(command.at, any_open ? bank.precharge : bank.activate);
  return command;
}

Ddr4Controller::Choice Ddr4Controller::choose() const {
  const std::vector<Request>& queue = queues_[serving_];
  const std::size_t candidates = overtaken_[serving_] >= kMostOvertaking ? 1 : queue.size();
  std::uint32_t banks_with_hits = 0;
  for (std::size_t index = 0; index < candidates; ++index) {
    if (open_rows_[queue[index].bank] == queue[index].row) banks_with_hits |= 1U << queue[index].bank;
  }
  const auto rank = [](const Command& command) { return std::pair(command.at, command.outcome != kRowHit); };
  Choice best;
  for (std::size_t index = 0; index < candidates; ++index) {
    const Command command = command_for(queue[index]);
    if (command.kind == Command::kPrecharge && (banks_with_hits >> command.bank & 1) != 0) continue;
    if (rank(command) < rank(best.command)) best = {command, index};
  }
  return best.command.at < refresh_due_ ? best : Choice{refresh_command()};
}

Cycle Ddr4Controller::due() const { return queues_[serving_].empty() ? kNever : choose().command.at; }

std::optional<Ddr4Controller::Command> Ddr4Controller::issue_before(Cycle end) {
  auto [command, index] = choose();
  if (command.at >= end) return std::nullopt;
  apply(command);
  if (command.kind >= Command::kPrechargeAll) return command;

  // Its first command tells what it found.
  std::vector<Request>& queue = queues_[serving_];
  queue[index].outcome = command.outcome = queue[index].outcome.value_or(command.outcome);
  if (command.kind == Command::kActivate || command.kind == Command::kPrecharge) return command;
  overtaken_[serving_] = index == 0 ? 0 : overtaken_[serving_] + 1;
  queue.erase(queue.begin() + static_cast<std::ptrdiff_t>(index));
  choose_direction();
  return command;
}

void Ddr4Controller::apply(const Command& command) {
  const Cycle at = command.at;
  Earliest& bank = banks_[command.bank];
  Earliest& group = groups_[command.bank % kGroups];
  bus_free_ = at + 1;
  switch (command.kind) {
    case Command::kActivate:
      open_rows_[command.bank] = command.row;
      bank.access.fill(at + config_.rcd);
      bank.precharge = at + config_.ras;
      group.activate = at + config_.rrd_l;
      rank_.activate = at + config_.rrd_s;
      windows_ = {windows_[1], windows_[2], windows_[3], at + config_.faw};
      break;
    case Command::kPrecharge:
      open_rows_[command.bank].reset();
      bank.activate = at + config_.rp;
      break;
    case Command::kRead:
      delay(bank.precharge, at + config_.rtp);
      delay(group.access[kRead], at + config_.ccd_l);
      delay(rank_.access[kRead], at + config_.ccd_s);
      delay(rank_.access[kWrite], command.data_end + kTurnaroundCycles - config_.cwl);
      break;
    case Command::kWrite:
      delay(bank.precharge, command.data_end + config_.wr);
      delay(group.access[kWrite], at + config_.ccd_l);
      delay(rank_.access[kWrite], at + config_.ccd_s);
      delay(group.access[kRead], command.data_end + config_.wtr_l);
      delay(rank_.access[kRead], command.data_end + config_.wtr_s);
      break;
    case Command::kPrechargeAll:
      open_rows_ = {};
      for (Earliest& each : banks_) delay(each.activate, at + config_.rp);
      break;
    case Command::kRefresh:
      for (Earliest& each : banks_) each.activate = at + config_.rfc;
      refresh_due_ += config_.refi;
      break;
  }
}

}  // namespace vp
