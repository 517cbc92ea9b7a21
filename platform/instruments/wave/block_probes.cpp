// The signals of the cores, the APMU, and the wires between the blocks.

#include <fmt/core.h>

#include <array>

#include "models/bus/wires.h"
#include "models/core/tile.h"
#include "platform/counters/counter_spec.h"
#include "platform/instruments/wave/probe.h"
#include "platform/soc/soc.h"

namespace vp {
namespace {

/// A core's two commit ports, its stores and its traps.
class CommitProbe final : public Probe, CoreObserver {
 public:
  explicit CommitProbe(Tile& tile) : Probe(std::string(tile.name()) + ".core") {
    want_commits(false);
    tile.add_observer(*this);
  }

  void before_cycle() override {
    want_commits(true);
    commits_ = {};
    store_.reset();
    trap_.reset();
    returns_ = false;
  }

 private:
  void on_commit(const Commit& commit, Cycle /*now*/) override { commits_[commits_[0] ? 1 : 0] = commit; }
  void on_store(const Store& store, Cycle /*now*/) override { store_ = store; }
  void on_trap(const Trap& trap, Cycle /*now*/) override { trap_ = trap; }
  void on_trap_return(Cycle /*now*/) override { returns_ = true; }
  void on_wait(bool waiting, Cycle /*now*/) override { waiting_ = waiting; }

  void sample(Cycle /*now*/) override {
    want_commits(false);
    const RecentInstructions& recent = recent_commits();
    put("last_pc", 64, recent.count() != 0 ? std::optional(recent.last().pc) : std::nullopt);
    put("instructions", 64, recent.count());
    put_bit("wfi", waiting_);
    for (unsigned port = 0; port < commits_.size(); ++port) {
      const Commit commit = commits_[port].value_or(Commit{});
      begin_transfer(port == 0 ? "commit0_" : "commit1_", commits_[port].has_value());
      put_field("pc", 64, commit.pc);
      put_field("instruction", 32, commit.instruction);
      put_field("privilege", 2, commit.privilege);
      put_field("rd", 6, commit.rd);
      put_field("rd_value", 64, commit.rd != 0 ? commit.rd_value : 0);
    }
    const Store store = store_.value_or(Store{});
    begin_transfer("store_", store_.has_value());
    put_field("address", 64, store.address);
    put_field("bytes", 4, store.bytes);
    put_field("value", 64, store.value);
    const Trap trap = trap_.value_or(Trap{});
    begin_transfer("trap_", trap_.has_value());
    put_field("pc", 64, trap.pc);
    put_field("cause", 64, trap.cause);
    put_field("tval", 64, trap.tval);
    put_bit("trap_return", returns_);
  }

  bool waiting_ = false;
  // Of this cycle.
  std::array<std::optional<Commit>, 2> commits_;
  std::optional<Store> store_;
  std::optional<Trap> trap_;
  bool returns_ = false;
};

/// The 32 counters, as the PE would read them in each cycle.
class CounterProbe final : public Probe {
 public:
  explicit CounterProbe(Soc& soc) : Probe("apmu.counters"), soc_(soc) {
    for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) names_[index] = fmt::format("counter{}", index);
  }

  void before_cycle() override {
    for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) {
      words_[index] = soc_.peek32(counter_address(index));
    }
  }

 private:
  void sample(Cycle /*now*/) override {
    std::uint32_t pending = 0;
    std::uint32_t overflow = 0;
    for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) {
      put(names_[index], 31, words_[index] & VP_COUNTER_VALUE_MASK);
      if ((words_[index] & VP_COUNTER_PENDING) != 0) pending |= 1U << index;
      if ((words_[index] & VP_COUNTER_OVERFLOW) != 0) overflow |= 1U << index;
    }
    put("pending", VP_NUM_COUNTERS, pending);
    put("overflow", VP_NUM_COUNTERS, overflow);
  }

  Soc& soc_;
  std::array<std::string, VP_NUM_COUNTERS> names_;
  std::array<std::uint32_t, VP_NUM_COUNTERS> words_{};
};

/// What the PE commits, and what it waits for.
class PeProbe final : public Probe, PeObserver {
 public:
  explicit PeProbe(Apmu& apmu) : Probe("apmu.pe"), apmu_(apmu) { apmu.add_observer(*this); }

  void before_cycle() override {
    apmu_.flush_commits();
    commit_.reset();
  }

 private:
  void on_commit(const PeCommit& commit, Cycle /*now*/) override { commit_ = commit; }
  /// No turn is skipped while the PE's status is read in every cycle.
  bool can_miss(const PeLoop& /*loop*/) const override { return true; }

  void sample(Cycle /*now*/) override {
    const PeStatus status = apmu_.pe_status();
    put("pc", 32, status.pc);
    put("instructions", 64, status.instructions);
    put_bit("held", status.held);
    put("wait", 2, static_cast<unsigned>(status.wait));
    put("wait_mask", VP_NUM_COUNTERS, status.wait_mask);
    const PeCommit commit = commit_.value_or(PeCommit{});
    begin_transfer("commit_", commit_.has_value());
    put_field("pc", 32, commit.pc);
    put_field("instruction", 32, commit.instruction);
    put_field("rd", 5, commit.rd);
    put_field("rd_value", 32, commit.rd_value);
    put_field("address", 32, commit.memory_address);
    put_field("store_data", 32, commit.store_data);
    put_field("trap", 1, commit.trap ? 1 : 0);
  }

  Apmu& apmu_;
  /// The last of this cycle.
  std::optional<PeCommit> commit_;
};

/// Follows an output, as its receivers see it.
template <typename T>
class WireProbe : public Probe, public Receiver<T> {
 protected:
  WireProbe(std::string scope, Output<T>& output, const Clock& clock) : Probe(std::move(scope)), clock_(clock) {
    output.bind(static_cast<Receiver<T>&>(*this));
  }

  struct Arrival {
    T value{};
    Cycle cycle = kNever;
  };

  /// The last one up to `now`, which must not go back.
  const Arrival& latest(Cycle now) {
    while (!coming_.empty() && coming_.front().cycle <= now) latest_ = coming_.pop();
    return latest_;
  }

 private:
  void deliver(const T& value, Cycle visible) override {
    latest(clock_.now());
    coming_.push({value, visible});
  }

  const Clock& clock_;
  Fifo<Arrival, 16> coming_;
  Arrival latest_;
};

class EventProbe final : public WireProbe<EventPacket> {
 public:
  EventProbe(const std::string& port, Output<EventPacket>& output, const Clock& clock)
      : WireProbe("events", output, clock), prefix_(port + '_') {}

 private:
  void sample(Cycle now) override {
    const auto& [packet, cycle] = latest(now);
    begin_transfer(prefix_, cycle == now);
    put_field("id", 4, packet.id);
    put_field("source", 4, packet.source);
    put_field("info", 17, packet.info);
  }

  std::string prefix_;
};

class InterruptProbe final : public WireProbe<InterruptLines> {
 public:
  InterruptProbe(std::string_view name, unsigned lines, Output<InterruptLines>& output, const Clock& clock)
      : WireProbe("interrupts", output, clock), name_(name), lines_(lines) {}

 private:
  void sample(Cycle now) override { put(name_, lines_, latest(now).value); }

  std::string name_;
  unsigned lines_;
};

}  // namespace

std::vector<std::unique_ptr<Probe>> probe_blocks(Soc& soc) {
  std::vector<std::unique_ptr<Probe>> probes;
  for (unsigned index = 0; index < soc.cores(); ++index)
    probes.push_back(std::make_unique<CommitProbe>(soc.core(index).tile));
  for (const auto& [name, source] : soc.event_sources())
    probes.push_back(std::make_unique<EventProbe>(name, source.events, soc.clock));
  probes.push_back(std::make_unique<CounterProbe>(soc));
  probes.push_back(std::make_unique<PeProbe>(soc.apmu));
  probes.push_back(std::make_unique<InterruptProbe>("apmu", VP_NUM_COUNTERS, soc.apmu.interrupts, soc.clock));
  probes.push_back(std::make_unique<InterruptProbe>("uart", 1, soc.uart.interrupt, soc.clock));
  probes.push_back(
      std::make_unique<InterruptProbe>("external", soc.plic.context_count(), soc.plic.contexts, soc.clock));
  probes.push_back(std::make_unique<InterruptProbe>("software", soc.cores(), soc.clint.software, soc.clock));
  probes.push_back(std::make_unique<InterruptProbe>("timer", soc.cores(), soc.clint.timer, soc.clock));
  return probes;
}

}  // namespace vp
