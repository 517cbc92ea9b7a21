#pragma once

#include <array>

#include "models/bus/fifo.h"
#include "models/bus/snoop_port.h"
#include "models/core/config.h"
#include "models/core/core_observer.h"
#include "models/core/fast/branch_predictor.h"
#include "models/core/fast/cache_array.h"
#include "models/core/fast/core_link.h"
#include "models/core/fast/evu_registers.h"
#include "models/core/fast/tlb.h"
#include "models/core/replay/journal.h"
#include "models/core/replay/op.h"

// All of a core that is not control: values, addresses, tables and counts. The units reach it only through operations,
// which CycleState runs and may record.

namespace vp::cva6 {

/// How many accesses have issued after one that is in flight.
using Age = std::uint8_t;

struct Access {
  Address address = 0;
  Address physical = 0;
  /// What a store stores. A load has its offset here.
  std::uint64_t value = 0;
  Address tval = 0;
};

/// The accesses in flight, of which the scoreboard has eight at most.
class Accesses {
 public:
  Access& add() { return ring_[++newest_ % ring_.size()]; }
  Access& operator[](Age age) { return ring_[(newest_ - age) % ring_.size()]; }

 private:
  std::uint64_t newest_ = 0;
  std::array<Access, Window::kScoreboardEntries> ring_;
};

/// The turn of an rr_arb_tree.
using Turn = std::uint8_t;
struct FpuTurns {
  Turn groups = 0;
  Turn fma_formats = 0;
  Turn simple_formats = 0;
};

/// The part of the datapath that a checkpoint copies. It has no padding, so that it can be compared as bytes.
struct DatapathState {
  struct SystemOperands {
    std::uint64_t a = 0;
    std::uint64_t b = 0;
  };
  /// A user of the data cache that reads.
  struct Reader {
    Store access;
    /// What it has read, until the end of the cycle.
    const std::uint8_t* bytes = nullptr;
  };
  struct Miss {
    Store access;
    /// kNever while there is no miss.
    Address line = kNever;
    /// A core has left reset a cycle before cycle 0, and cleared one set.
    std::uint64_t set = 1;
    CacheLine* way = nullptr;
    std::uint64_t lfsr = 0;
    Address atomic = 0;
    CacheLine victim;
    /// The line that has left the cache and may not have reached the LLC yet, or kNever.
    Address written_line = kNever;
  };
  struct Walk {
    Address address = 0;
    std::uint64_t asid = 0;
    std::uint64_t level_bits = 0;
    std::uint64_t global = 0;
    Address pointer = 0;
    /// What the cache gave in the last cycle, and in this one.
    std::uint64_t entry = 0;
    std::uint64_t next_entry = 0;
    /// The first cycle in which the data TLB has the last walk's page.
    Cycle filled = kNever;
    const Page* data_page = nullptr;
  };
  struct Fetch {
    /// The virtual addresses that are known to be fetched without a fault, and what their translation adds.
    Address open_base = 0;
    Address open_bytes = 0;
    Address open_offset = 0;
    Address physical = 0;
    /// A core has left reset a cycle before cycle 0, and cleared one set.
    std::uint64_t cleared_sets = 1;
    std::uint64_t lfsr = 0xFF;
    /// The wrapper's shift register, where a single beat fills both halves. It is the cache's output while that is off.
    L1Line last_refill{};
  };

  Registers registers;
  Accesses accesses;
  /// Its newest stores are the store buffer's committed part.
  CoreHistory history;
  std::uint64_t stores_taken = 0;
  /// The number of the one that the data cache's port has.
  std::uint64_t port_store = 0;
  BranchPredictor predictor;
  EventCounts counts;
  /// The instructions at the last flush, when the scoreboard went back to its first entry.
  std::uint64_t flushed_at = 0;

  /// Of the system instructions in flight, of the one that commits, and what that read from its CSR.
  Fifo<SystemOperands, Window::kScoreboardEntries> system_operands;
  SystemOperands committing;
  std::uint64_t csr_value = 0;
  /// Of the trap that commits.
  Address trap_value = 0;
  /// What the FPU's instructions in flight add to fflags.
  Fifo<std::uint8_t, Window::kScoreboardEntries> float_flags;
  /// Of the last cycle's translation.
  Address fault_value = 0;

  /// The walker and the load unit.
  std::array<Reader, 2> readers;
  /// Where a store has hit, and a snoop.
  CacheLine* store_line = nullptr;
  CacheLine* snooped_line = nullptr;
  std::uint64_t uncached_word = 0;
  Miss miss;
  Walk walk;
  Fetch fetch;
  std::array<BusRequest, kNobody> requests;
  std::array<Turn, 2> bus_turns{};
  FpuTurns fpu_turns;
  std::uint8_t committed_flags = 0;
  std::uint16_t padding = 0;
};
static_assert(std::has_unique_object_representations_v<DatapathState>);

/// What the tile gives its core.
struct TileParts {
  CoreObservers& observers;
  SnoopPort& snoops;
  Output<EventPacket>& events;
  const bool& tags_privilege;
};

struct Datapath : replay::Position, DatapathState {
  Datapath(unsigned hart, const TileConfig& config, const TileParts& tile, CoreLink& link)
      : dcache(config.dcache_bytes, config.dcache_ways),
        icache(config.icache_bytes, config.icache_ways),
        data_tlb(config.tlb_entries, journal),
        instruction_tlb(config.tlb_entries, journal),
        csrs(hart),
        tile(tile),
        link(link) {}

  HardwareCounts counts_at(Cycle cycle) const { return counts.at(cycle, history.commits.count()); }
  /// Tells the observers, and returns whether one of them wants every commit from now on.
  template <typename Method, typename... Arguments>
  bool tell(Method method, const Arguments&... arguments) {
    tile.observers.tell(method, arguments..., now);
    return commits_wanted = tile.observers.want_commits();
  }

  // Any operation may change these, through the journal.
  replay::Journal journal;
  CacheArray dcache;
  CacheArray icache;
  Tlb data_tlb;
  Tlb instruction_tlb;

  // Only operations that reach outside change these.
  CsrFile csrs;
  EvuRegisters evu;
  TileParts tile;
  CoreLink& link;
  /// The last snoop that the core has heard of, and whether it has yet to answer.
  Snoop snooped;
  bool serves_snoop = false;
  /// The line that a snoop has changed last, and when.
  CacheLine surrendered;
  Cycle surrendered_at = kNever;
  /// What the control knows of the observers.
  bool commits_wanted = false;
  /// The news of the next cycle, apart from the link's: a snoop, and a change of the CSRs, code, EVU or observers.
  bool snoop_is_new = false;
  bool settings_changed = true;
};

}  // namespace vp::cva6
