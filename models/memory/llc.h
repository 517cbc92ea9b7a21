#pragma once

#include <array>
#include <optional>
#include <vector>

#include "models/bus/fifo.h"
#include "models/bus/round_robin.h"
#include "models/memory/config.h"
#include "models/memory/llc_block.h"
#include "models/memory/llc_directory.h"
#include "models/memory/llc_lock_box.h"
#include "models/memory/llc_registers.h"

namespace vp {

/// The last-level cache in C++: the cycle-exact twin of rtl/llc, for any geometry and lookup time. Work moves through
/// it as descriptors, one per line:
///
///   AR splitter -+                         +-- hit path ------------------+         +- read unit  -> R
///   AW splitter -+- arbiter - hit/miss unit                               +- merge -+
///   flush unit  -+                         +-- evict unit -- refill unit -+         +- write unit -> B
///
/// A tick runs the stages from last to first, so a descriptor moves one stage per cycle, into a place that may have
/// become free in the same cycle.
class Llc final : public LlcBlock {
 public:
  Llc(const sc_core::sc_module_name& name, Clock& clock, const LlcConfig& config);

  Cycle tick(Cycle now) override;

 private:
  struct Descriptor {
    Payload* payload = nullptr;
    Address address = 0;
    /// The part of the payload that lies in this line.
    std::uint8_t offset = 0;
    std::uint8_t bytes = 0;
    std::uint16_t id = 0;
    std::uint8_t beats = 0;
    Channel channel = kRead;
    bool last = false;
    /// It names its way from the start, and travels as a write without payload.
    bool flush = false;

    bool bypass = false;
    bool error = false;
    /// It needs a read from memory, or a write: its line's and its victim's, or its own if it bypasses.
    bool refill = false;
    bool evict = false;
    std::uint8_t way = 0;
    unsigned line = 0;
    Address victim = 0;
  };
  /// Descriptors stay where the splitter made them, and the stages pass pointers.
  using Ticket = Descriptor*;

  /// A stage that holds one descriptor for some cycles.
  struct Stage {
    Ticket ticket = nullptr;
    /// kNever until its work has begun; then the last cycle of that work.
    Cycle done = kNever;
    Ticket unload() { return std::exchange(*this, {}).ticket; }
  };
  /// The address stage of the evict or the refill unit, which accepts every second cycle at best.
  struct AddressStage {
    Ticket ticket = nullptr;
    Cycle accepts_from = 0;
  };
  struct alignas(kLlcLineBytes) Line : std::array<std::uint8_t, kLlcLineBytes> {};
  struct Splitter {
    Payload* payload = nullptr;
    unsigned offset = 0;
  };
  enum Unit : unsigned { kReadUnit = kRead, kWriteUnit = kWrite, kEvictUnit, kRefillUnit, kUnits };

  static constexpr unsigned kBypassWay = 16;

  std::uint8_t* line_bytes(unsigned line) override { return data_[line].data(); }
  std::optional<std::uint32_t> debug_register(const WordAccess& access) override;

  /// True from cycle `at` on. Until then it asks for a tick in that cycle.
  bool reached(Cycle at);
  /// Something changed, which may let another stage move in the next cycle.
  void moved() { due_ = now_ + 1; }

  /// The unit then waits for its way.
  void load(Unit unit, Ticket ticket);
  /// For a descriptor that has no work there, and is done in cycle `done`.
  void pass(Unit unit, Ticket ticket, Cycle done) { units_[unit] = {ticket, done}; }
  void arbitrate_ways();
  std::optional<unsigned> wanted_way(Unit unit);
  void start(Unit unit);
  unsigned start_eviction(const Descriptor& descriptor);
  unsigned start_refill(Descriptor& descriptor);
  void access_line(Channel channel);
  void run_data_unit(Channel channel);
  void finish_access(Channel channel);
  void respond(Channel channel);
  bool miss_path_ends();
  enum class Path { kNone, kHit, kMiss };
  Path run_lookup();
  void place(Descriptor& descriptor);
  bool follows_miss_path(const Descriptor& descriptor) const;
  void merge(bool hit_waits);
  void enter_miss_path();
  void run_refill_unit();
  void run_evict_unit();
  void admit_request(Channel channel);
  void run_splitters();
  void run_flush_unit();
  bool drained() const;
  void run_pipeline();
  Cycle tick_with_registers(const WordAccess* access);

  LlcConfig config_;
  LlcDirectory directory_;
  std::vector<Line> data_;
  LlcFlushUnit flush_;
  LlcRegisters registers_;
  LlcLockBox locks_;

  Cycle now_ = 0;
  Cycle due_ = kNever;

  static constexpr unsigned kMaxDescriptors = 32;  // More than all stages hold.
  std::array<Descriptor, kMaxDescriptors> descriptors_;
  Fifo<Ticket, kMaxDescriptors> unused_;

  std::array<Splitter, 2> splitters_;
  std::array<unsigned, 2> outstanding_{};
  unsigned buffered_write_beats_ = 0;
  Cycle w_free_at_ = 0;
  RoundRobin splitter_arbiter_;
  Fifo<Ticket, 2> arbitrated_;

  Stage lookup_;
  enum class Lookup { kPending, kPlaced, kLocked } lookup_state_ = Lookup::kPending;

  /// Descriptors on the miss path: by the low 4 ID bits, all writes, and all. The path is too short to overflow them.
  std::array<std::uint8_t, 16> misses_by_id_{};
  unsigned write_misses_ = 0;
  unsigned misses_ = 0;
  AddressStage evict_address_;
  Fifo<Ticket, 4> evict_queue_;
  TimedFifo<Ticket, 2> evicted_;
  AddressStage refill_address_;
  Fifo<Ticket, 4> refill_queue_;

  /// The four stages that use the data ways.
  std::array<Stage, kUnits> units_;
  /// A bit for each whose work has not begun.
  std::uint32_t unstarted_ = 0;
  std::array<RoundRobin, 2> merge_arbiters_;
  /// The read unit has had the first half of a burst, and no hit may come before the second.
  bool read_is_open_ = false;
  std::array<Cycle, kBypassWay + 1> way_free_at_{};
  std::array<RoundRobin, kBypassWay + 1> way_arbiters_;

  std::array<TimedFifo<Payload*, 8>, 2> responses_;
  unsigned buffered_read_beats_ = 0;
  Cycle r_free_at_ = 0;
};

}  // namespace vp
