#include "tests/models/monitor/twin/apmu_pair.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "models/monitor/errata.h"
#include "models/monitor/factory.h"
#include "tests/models/monitor/apmu_bench.h"
#include "tests/support/lock_step.h"

namespace vp::test {
namespace {

std::string text_of(const PeStatus& status) {
  return fmt::format("held {} pc {:x} wait {} on {:x} instructions {} traps {}", status.held, status.pc,
                     static_cast<int>(status.wait), status.wait_mask, status.instructions, status.traps);
}

bool is_same_access(const WordAccess& a, const WordAccess& b) {
  return a.address == b.address && a.write == b.write && a.strobe == b.strobe && (!a.write || a.data == b.data);
}

WordAccess store_of(Address address, std::uint32_t data) {
  return {.address = address, .write = true, .data = data, .strobe = 0xF};
}

}  // namespace

std::uint32_t random_register(Rng& rng) {
  const std::uint32_t mirror = rng.one_in(8) ? 16 * rng.below(256) : 0;
  if (rng.one_in(8)) return rng.pick_word({VP_APMU_TIMER, VP_APMU_TIMER, VP_APMU_STATUS}) + 4 * rng.below(4) + mirror;
  const unsigned index = rng.below(rng.one_in(8) ? VP_NUM_COUNTERS : kBusyCounters);
  return counter(index, rng.one_in(2) ? VP_COUNTER_VALUE : 4 * rng.below(4)) + mirror;
}

std::string ApmuPair::TimedCommit::text() const {
  const PeTrap trap = commit.trap.value_or(PeTrap{});
  return fmt::format("cycle {} pc {:x} insn {:08x} c {} mode {} x{} = {:x} mem {:x} {:x} trap {} {:x}", cycle,
                     commit.pc, commit.instruction, commit.compressed, commit.privilege, commit.rd, commit.rd_value,
                     commit.memory_address, commit.store_data, trap.cause, trap.tval);
}

void ApmuPair::Commits::on_commits(std::span<const TimedPeCommit> commits) {
  batched += commits.size();
  for (const auto& [commit, cycle] : commits) {
    const bool leaves_dspm = commit.memory_address != 0 && commit.memory_address - VP_DSPM_BASE >= VP_DSPM_MAX_SIZE;
    if (!waits || commit.trap || leaves_dspm || (commit.rd == 2 && commit.rd_value < kStackLimit))
      throw std::runtime_error("this came late: " + TimedCommit{cycle, commit}.text());
    on_commit(commit, cycle);
  }
}

ApmuPair::Side::Side(ApmuConfig config, Fidelity fidelity, bool waits)
    : logic(make_apmu_logic(with_fidelity(config, fidelity), trace)) {
  commits.waits = waits;
  trace.add_observer(commits);
}

ApmuPair::ApmuPair(const ApmuConfig& config, Rng& rng, bool lets_skip, bool lets_run_ahead)
    : config_(config), rng_(rng), rtl_(config, Fidelity::kRtl, false), twin_(config, Fidelity::kFast, lets_run_ahead) {
  twin_.commits.lets_skip = lets_skip;
}

void ApmuPair::start(const std::vector<std::uint16_t>& program) {
  const std::uint32_t offset = Errata(config_.errata).fetch_offset();
  for (std::size_t index = 0; index + 1 < program.size() && offset + 2 * index < config_.ispm_bytes; index += 2)
    debug(store_of(VP_ISPM_BASE + offset + 2 * index, std::uint32_t{program[index + 1]} << 16 | program[index]));
  debug(store_of(VP_APMU_STATUS, 0));
}

void ApmuPair::configure() {
  // The queue is served from its end. Period comes last, since a reload in every cycle starves a store to a counter.
  queued_.push_back(store_of(VP_APMU_PERIOD, random_content(VP_APMU_PERIOD)));
  for (unsigned index = 0; index < kBusyCounters; ++index) {
    for (unsigned offset = 0; offset <= VP_COUNTER_BUDGET; offset += 4)
      queued_.push_back(store_of(counter(index, offset), random_content(counter(index, offset))));
  }
  while (!queued_.empty()) step({});
}

void ApmuPair::run(Cycle cycles, const Stimulus& stimulus) {
  for (const Cycle end = now_ + cycles; now_ < end;) {
    step(stimulus);
    if (!rng_.one_in(stimulus.looks)) continue;
    look();
    if (rng_.one_in(stimulus.pokes)) debug(random_access(stimulus));
  }
  look();
  compare_commits();
  for (Address address = VP_APMU_BASE; address < VP_ISPM_BASE; address += VP_COUNTER_STRIDE) {
    for (unsigned offset = 0; offset < 16; offset += 4) debug({.address = address + offset});
  }
  for (unsigned offset = 0; offset < 128; offset += 4) debug({.address = config_.dspm_base() + offset});
}

void ApmuPair::step(const Stimulus& stimulus) {
  ApmuLogic::Inputs inputs;
  PortPackets packets;
  if (rng_.one_in(stimulus.packets)) packets = random_packets();
  if (!bus_busy_ && queued_.empty() && rng_.one_in(stimulus.bus)) queued_.push_back(random_access(stimulus));
  WordAccess word;
  if (!bus_busy_ && !queued_.empty()) {
    word = queued_.back();
    queued_.pop_back();
    inputs.bus = &word;
    bus_busy_ = true;
  }
  ApmuLogic::Response response;
  if (manager_busy_ && rng_.one_in(3)) {
    response = {.data = rng_.word(), .error = rng_.one_in(5)};
    inputs.manager = &response;
  }

  bool urgent = false;
  for (unsigned index = 0; packets.ports >> index != 0; ++index)
    urgent |= (packets.ports >> index & 1) != 0 && twin_.logic->is_urgent(index, packets.packets[index]);
  inputs.packets = &packets;
  const ApmuLogic::Outputs& rtl = rtl_.logic->advance(1, inputs);
  if (now_ >= twin_due_ || urgent || inputs.bus != nullptr || inputs.manager != nullptr) {
    give_late_packets();
    const ApmuLogic::Outputs& twin = twin_.logic->advance(now_ + 1 - std::exchange(twin_now_, now_ + 1), inputs);
    twin_due_ = now_ + std::min<Cycle>(twin.idle_cycles, kNever / 2);
    compare(rtl, twin);
  } else {
    if (packets.ports != 0) late_.emplace_back(now_, packets);
    compare(rtl, {.interrupts = lines_});
  }
  if (rtl.bus) bus_busy_ = false;
  manager_busy_ = rtl.manager != nullptr;
  if (std::exchange(lines_, rtl.interrupts) != rtl.interrupts) ++interrupt_changes_;
  ++now_;
}

PortPackets ApmuPair::random_packets() {
  PortPackets packets;
  do {
    packets.put(rng_.below(VP_NUM_PORTS), {.id = static_cast<std::uint8_t>(1 + rng_.below(15)),
                                           .source = static_cast<std::uint8_t>(rng_.below(16)),
                                           .info = rng_.below(rng_.one_in(2) ? 16 : 1U << 17)});
  } while (rng_.one_in(2));
  return packets;
}

std::uint32_t ApmuPair::random_content(std::uint32_t address) {
  const std::uint32_t name = address & ~0xFF0U;
  if (name == VP_APMU_PERIOD) return rng_.pick_word({0, 0, rng_.below(40), rng_.below(2000), rng_.word()});
  if (name == VP_APMU_PERIOD + 4) return rng_.one_in(8) ? 1 : 0;
  if (name == VP_APMU_STATUS) return rng_.word() & ~VP_APMU_STATUS_HOLD;
  if (name == VP_APMU_BOOT_ADDRESS) return VP_ISPM_BASE + rng_.below(config_.ispm_bytes);
  if (address < VP_APMU_COUNTER0 || address >= VP_ISPM_BASE) return rng_.word();
  if (address % 16 == VP_COUNTER_EVENT_SEL && !rng_.one_in(8)) {
    const std::uint32_t masks = (rng_.word() & rng_.word() & 0x0F0F0F) | 1;
    return (rng_.word() & masks) << 4 | masks | 0x10;
  }
  if (address % 16 == VP_COUNTER_EVENT_INFO) return rng_.word() & (rng_.one_in(2) ? ~0x21CU : ~0U);
  return rng_.word_operand();
}

WordAccess ApmuPair::random_access(const Stimulus& stimulus) {
  if (rng_.one_in(stimulus.holds)) {
    queued_.push_back(store_of(VP_APMU_STATUS, 0));
    while (!rng_.one_in(3)) queued_.push_back(store_of(VP_APMU_BOOT_ADDRESS, random_content(VP_APMU_BOOT_ADDRESS)));
    return store_of(VP_APMU_STATUS, VP_APMU_STATUS_HOLD);
  }
  const auto dspm = static_cast<std::uint32_t>(config_.dspm_base());
  const std::uint32_t ispm = VP_ISPM_BASE + 4 * rng_.below(config_.ispm_bytes / 4);
  const std::uint32_t address =
      rng_.pick_word({random_register(rng_), random_register(rng_), ispm, dspm + 4 * rng_.below(32),
                      dspm + config_.dspm_bytes - 4 * rng_.below(2)});
  return {.address = address,
          .write = rng_.one_in(address == ispm ? 16 : 2),
          .data = random_content(address),
          .strobe = static_cast<std::uint8_t>(rng_.one_in(4) ? 1 + rng_.below(15) : 0xF)};
}

void ApmuPair::compare(const ApmuLogic::Outputs& rtl, const ApmuLogic::Outputs& twin) {
  const bool same_request = rtl.manager == nullptr || twin.manager == nullptr
                                ? rtl.manager == twin.manager
                                : is_same_access(*rtl.manager, *twin.manager);
  if (same_request && rtl.bus == twin.bus && rtl.interrupts == twin.interrupts) return;
  fail(fmt::format("RTL and twin have the bus's word {:x} and {:x}, lines {:x} and {:x}, and {} request",
                   rtl.bus.value_or(~0U), twin.bus.value_or(~0U), rtl.interrupts, twin.interrupts,
                   same_request ? "the same" : "another"));
}

void ApmuPair::give_late_packets() {
  const auto recent =
      std::ranges::find_if(late_, [this](const auto& entry) { return entry.first + ApmuLogic::kCountCycles >= now_; });
  for (auto entry = std::make_reverse_iterator(recent); entry != late_.rend(); ++entry) {
    const PortPackets& packets = entry->second;
    for (unsigned index = 0; index < VP_NUM_PORTS; ++index) {
      const std::uint32_t packet = packets.packets[index].pack();
      if ((packets.ports >> index & 1) != 0) twin_.logic->count_late(index, {&packet, 1});
    }
  }
  late_.erase(late_.begin(), recent);
  for (const auto& [cycle, packets] : late_)
    twin_.logic->advance(cycle + 1 - std::exchange(twin_now_, cycle + 1), {.packets = &packets});
  late_.clear();
}

void ApmuPair::wake_twin() {
  give_late_packets();
  if (twin_now_ < now_) twin_.logic->advance(now_ - std::exchange(twin_now_, now_), {});
}

void ApmuPair::look() {
  wake_twin();
  const PeStatus rtl = rtl_.logic->pe_status();
  const PeStatus twin = twin_.logic->pe_status();
  if (rtl != twin) fail("\nRTL:  " + text_of(rtl) + "\ntwin: " + text_of(twin));
  if (rtl_.logic->take_overwritten_counters() != twin_.logic->take_overwritten_counters())
    fail("other counters were overwritten");
}

void ApmuPair::debug(const WordAccess& access) {
  wake_twin();
  const std::optional<std::uint32_t> rtl = rtl_.logic->debug(access);
  const std::optional<std::uint32_t> twin = twin_.logic->debug(access);
  if (rtl != twin) {
    fail(fmt::format("{:x} holds {:x} in the RTL and {:x} in the twin", access.address, rtl.value_or(~0U),
                     twin.value_or(~0U)));
  }
  if (access.write) twin_due_ = now_;
}

void ApmuPair::compare_commits() const {
  std::vector<TimedCommit> expected = rtl_.commits.seen;
  const std::vector<TimedCommit>& found = twin_.commits.seen;
  // The twin may leave out turns of a loop, but never the last commit.
  if (twin_.commits.lets_skip && !found.empty()) {
    std::erase_if(expected, [&](const TimedCommit& entry) {
      return entry.cycle < found.back().cycle &&
             !std::ranges::binary_search(found, entry.cycle, {}, &TimedCommit::cycle);
    });
  }
  const Divergence divergence = first_divergence(expected, found);
  if (!divergence.text.empty())
    throw std::runtime_error("the commits of the RTL and the twin differ\n" + divergence.text);
}

// A commit that differs is the likelier cause, so it is reported first.
void ApmuPair::fail(const std::string& what) const {
  twin_.logic->pe_status();
  if (twin_now_ >= now_) compare_commits();
  throw std::runtime_error(fmt::format("in cycle {}: {}", now_, what));
}

}  // namespace vp::test
