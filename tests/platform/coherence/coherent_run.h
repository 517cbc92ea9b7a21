#pragma once

#include <gtest/gtest.h>

#include <random>

#include "platform/instruments/dma/dma_config.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {

/// A line's MOESI state in each data cache, such as "SOII", read from the caches themselves.
inline std::string states_of(const Soc& soc, Address line) {
  std::string states;
  for (unsigned core = 0; core < soc.cores(); ++core) {
    const std::optional<CachedLine> cached = soc.core(core).tile.cached_line(line);
    states += !cached ? 'I' : cached->shared ? "SO"[cached->dirty ? 1 : 0] : "EM"[cached->dirty ? 1 : 0];
  }
  return states;
}

/// Holds the lines that were last asked for to one writer or many readers with equal data, whenever a core commits.
class SingleWriterMonitor final : public CoreObserver, public LinkObserver {
 public:
  explicit SingleWriterMonitor(Soc& soc) : soc_(soc) {
    for (unsigned core = 0; core < soc.cores(); ++core) {
      soc.core(core).tile.add_observer(*this);
      soc.core(core).spu.link.add_observer(*this);
    }
  }

  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle /*sent*/) override {
    if (phase != tlm::BEGIN_RESP || payload.get_address() < VP_DRAM_BASE) return;
    lines_[responses_++ % lines_.size()] = payload.get_address() & ~Address{kL1LineBytes - 1};
  }

  void on_commit(const Commit& /*commit*/, Cycle now) override {
    if (std::exchange(checked_, now) == now) return;
    for (const Address line : lines_) {
      const std::string states = states_of(soc_, line);
      const auto count = [&](char state) { return std::ranges::count(states, state); };
      const bool has_writer = count('M') + count('E') != 0;
      if ((has_writer && count('I') + 1 != soc_.cores()) || count('O') > 1 || !copies_agree(line)) {
        throw std::logic_error(fmt::format("line {:#x} is {} in cycle {}", line, states, now));
      }
    }
  }

 private:
  bool copies_agree(Address line) const {
    std::optional<L1Line> first;
    for (unsigned core = 0; core < soc_.cores(); ++core) {
      const std::optional<CachedLine> cached = soc_.core(core).tile.cached_line(line);
      if (cached && !first) first = cached->data;
      if (cached && cached->data != *first) return false;
    }
    return true;
  }

  const Soc& soc_;
  std::array<Address, 4> lines_{};
  std::size_t responses_ = 0;
  Cycle checked_ = 0;
};

struct Variant {
  unsigned seed = 0;
  unsigned cores = VP_BOARD_CORES;
  /// Hart 0 has the DMA engine make some of its accesses.
  bool has_dma = false;
};

inline void PrintTo(const Variant& variant, std::ostream* out) {
  *out << fmt::format("Seed{}On{}{}", variant.seed, variant.cores, variant.has_dma ? "AndDma" : "");
}

/// A program of guests/ on all harts. Seed 0 has the board's memory system, and any other one random timing.
inline RunConfig coherent(const std::string& program, const Variant& variant) {
  const auto [seed, cores, has_dma] = variant;
  RunConfig config = bare(VP_SOURCE_DIR "/tests/platform/coherence/guests/" + program, cores);
  config.soc.cores = cores;
  config.part<DmaConfig>().is_asked_for = has_dma;
  config.parameters["seed"] = {seed};
  config.max_cycles = 3'000'000;
  if (seed == 0) return config;
  std::mt19937 random(seed);
  SocConfig& soc = config.soc;
  soc.ccu = {.reads = seed % 2 == 0 ? 1U : std::max(cores, 4U),
             .snoop_cycles = 3 + random() % 3,
             .response_cycles = 1 + random() % 8,
             .release_cycles = 1};
  soc.crossbar = {.request_cycles = 2 + random() % 6, .response_cycles = 2 + random() % 6};
  soc.llc.ways = 2;
  soc.llc.sets = 16;
  soc.dram = {.read_cycles = 2 + random() % 9, .write_cycles = 2 + random() % 9};
  return config;
}

/// A run under the monitor, which has yet to start.
struct CoherentRun {
  explicit CoherentRun(const RunConfig& config) : plan(*prepare_runs({config}).front().plan) {}

  RunResult finish() {
    RunResult result = simulation.run();
    EXPECT_EQ(result.status, RunStatus::kFinished) << fmt::to_string(fmt::join(result.diagnosis, "\n"));
    return result;
  }

  Address address_of(const char* symbol) const { return plan.images.front().find(symbol)->address; }

  template <typename T>
  T read(const char* symbol) {
    T value{};
    EXPECT_TRUE(soc.core(0).tile.peek(address_of(symbol), {reinterpret_cast<std::uint8_t*>(&value), sizeof value}));
    return value;
  }

  RunPlan plan;
  FreshKernel kernel;
  ScratchFolder folder;
  Simulation simulation{plan, folder.path(), {}};
  Soc& soc = simulation.soc;
  SingleWriterMonitor monitor{soc};
};

}  // namespace vp::test
