#include "tests/platform/twin/soc_pair.h"

#include "models/isa/csr_numbers.h"
#include "models/isa/instruction.h"
#include "tests/platform/sim/guest_run.h"
#include "tests/support/lock_step.h"

namespace vp::test {
namespace {

struct Record {
  Cycle cycle = 0;
  /// Within a cycle, each source has an order of its own.
  unsigned source = 0;
  std::string_view what;
  std::array<std::uint64_t, 6> values{};

  bool operator==(const Record&) const = default;
  std::string text() const { return fmt::format("{:>8} {:<7} {:x}", cycle, what, fmt::join(values, " ")); }
  bool is_frequent() const { return what == "packet"; }
};
using Trace = std::vector<Record>;

struct Recorder final : CoreObserver, LinkObserver, Receiver<EventPacket> {
  void stop_watching() {
    watches = false;
    want_commits(false);
    want_only_stores_to();
  }
  void note_history(Cycle now) {
    if (watches) return;
    const RecentInstructions::Entry& commit = history().commits.last();
    const Store& store = history().store(history().store_count - 1);
    trace.push_back({now, 0, "commits", {history().commits.count(), commit.cycle, commit.pc, commit.instruction}});
    trace.push_back({now, 0, "stores", {history().store_count, store.pc, store.address, store.bytes, store.value}});
  }
  void note_state(const Tile& tile, Cycle now) {
    if (watches) return;
    note_history(now);
    constexpr unsigned kCounters = 17;
    std::uint64_t counts = 0;
    for (unsigned index = 2; index < kCounters; ++index)
      counts = counts * 1'000'003 + tile.read_csr(isa::csr::kMcycle + index).value_or(0);
    trace.push_back({now, 0, "state", {counts, tile.stores_performed(), tile.privilege(), tile.pc()}});
  }

  void on_commit(const Commit& commit, Cycle now) override {
    if (!watches) return;
    trace.push_back({now,
                     0,
                     "commit",
                     {commit.pc, commit.instruction, commit.privilege, commit.rd, commit.rd != 0 ? commit.rd_value : 0,
                      commit.is_load ? commit.load_address : 0}});
    floats += isa::decode(commit.instruction, isa::Isa::kRv64Gc).is_float() ? 1 : 0;
  }
  void on_store(const Store& store, Cycle now) override {
    if (watches) trace.push_back({now, 0, "store", {store.pc, store.address, store.bytes, store.value}});
  }
  void on_trap(const Trap& trap, Cycle now) override {
    trace.push_back({now, 0, "trap", {trap.pc, trap.cause, trap.tval}});
    ++traps[trap.cause];
    note_history(now);
  }
  void on_trap_return(Cycle now) override { trace.push_back({now, 0, "return"}); }
  void on_wait(bool waiting, Cycle now) override {
    trace.push_back({now, 0, waiting ? "sleep" : "wake"});
    note_history(now);
  }
  void deliver(const EventPacket& packet, Cycle visible) override {
    trace.push_back({visible - 1, 1, "packet", {packet.id, packet.info, packet.source}});
  }

  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
    std::uint64_t data = 0;
    if (payload.is_write() && phase == tlm::BEGIN_REQ) {
      for (const std::uint8_t byte : data_of(payload)) data = data * 257 + byte;
    }
    if (phase == tlm::END_REQ) return;
    trace.push_back({sent,
                     2 + 2 * phase + channel_of(payload),
                     payload.is_write() ? "write" : "read",
                     {phase, payload.get_address(), payload.get_data_length(),
                      static_cast<unsigned>(axi(payload).coherence), data}});
  }

  bool watches = true;
  Trace trace;
  std::map<std::uint64_t, std::size_t> traps;
  std::size_t floats = 0;
};

// Up to the last store, which ends the run: whether another instruction commits beside it is a matter of timing.
void keep_results(Trace& trace) {
  std::erase_if(trace, [](const Record& record) { return record.source != 0; });
  while (!trace.empty() && trace.back().what != "store") trace.pop_back();
  for (Record& record : trace) record.cycle = 0;
}

struct Recording {
  Recording(const RunPlan& plan, Compared compared, std::uint32_t evu_codes) {
    const FreshKernel kernel;
    const ScratchFolder folder;
    Soc* built = nullptr;
    const auto at_stop = [&](Cycle elapsed) {
      for (unsigned core = 0; core < built->cores(); ++core)
        cores[core].note_state(built->core(core).tile, elapsed - 1);
    };
    const auto attach = [&](Soc& soc) {
      built = &soc;
      for (unsigned core = 0; core < soc.cores(); ++core) {
        if (compared == Compared::kCyclesUnwatched) cores[core].stop_watching();
        soc.core(core).tile.add_observer(cores[core]);
        soc.core(core).tile.events.bind(cores[core]);
        soc.core(core).spu.link.add_observer(cores[core]);
      }
    };
    Simulation simulation(plan, folder.path(), {.console = {}, .progress = at_stop, .attach = attach});
    for (unsigned slot = 0; slot < simulation.soc.cores() * VP_EVU_NUM_SLOTS && evu_codes != 0; ++slot) {
      const unsigned own = slot % VP_EVU_NUM_SLOTS;
      simulation.soc.poke32(VP_EVU_BASE + slot / VP_EVU_NUM_SLOTS * VP_EVU_STRIDE + 4 * own,
                            evu_codes >> 8 * own & 0xFF);
    }
    result = simulation.run();
    for (unsigned core = 0; core < built->cores(); ++core) replay += built->core(core).tile.replay_counts();
    for (Recorder& core : cores) {
      std::erase_if(core.trace, [this](const Record& record) { return record.cycle >= result.cycles; });
      std::ranges::stable_sort(core.trace, {},
                               [](const Record& record) { return std::pair(record.cycle, record.source); });
      if (compared == Compared::kResults) keep_results(core.trace);
    }
  }

  std::array<Recorder, VP_MAX_CORES> cores;
  RunResult result;
  ReplayCounts replay;
};

}  // namespace

LockStep compare_socs(RunPlan plan, const SocConfig& expected, const SocConfig& found, Compared compared,
                      std::uint32_t evu_codes) {
  plan.config.soc = expected;
  const Recording first(plan, compared, evu_codes);
  plan.config.soc = found;
  if (compared != Compared::kResults) plan.config.max_cycles = first.result.cycles;
  const Recording second(plan, compared, evu_codes);

  LockStep outcome{.difference = "", .result = first.result, .replay = second.replay};
  if (first.result.status != RunStatus::kFinished) {
    outcome.result.diagnosis.push_back(lead_up(first.cores[0].trace, first.cores[0].trace.size()));
  }
  Cycle earliest = kNever;
  for (unsigned core = 0; core < VP_MAX_CORES; ++core) {
    for (const auto& [cause, count] : first.cores[core].traps) outcome.traps[cause] += count;
    outcome.floats += first.cores[core].floats;
    const auto [cycle, text] = first_divergence(first.cores[core].trace, second.cores[core].trace);
    if (cycle >= earliest) continue;
    earliest = cycle;
    outcome.difference = fmt::format("core {} differs in cycle {}\n{}", core, cycle, text);
  }
  return outcome;
}

SocConfig with_tiles(SocConfig soc, Fidelity fidelity) {
  for (TileConfig& tile : soc.tiles) tile.fidelity = fidelity;
  return soc;
}

LockStep run_in_lock_step(const RunPlan& plan, std::uint32_t evu_codes) {
  const SocConfig& soc = plan.config.soc;
  return compare_socs(plan, with_tiles(soc, Fidelity::kRtl), with_tiles(soc, Fidelity::kFast), Compared::kCycles,
                      evu_codes);
}

LockStep run_in_lock_step(const RunConfig& config, std::uint32_t evu_codes) {
  return run_in_lock_step(*prepare_runs({config}).front().plan, evu_codes);
}

}  // namespace vp::test
