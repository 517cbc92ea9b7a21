#include "models/core/fast/fast_tile.h"

#include "models/core/fast/commit_stage.h"
#include "models/core/fast/front_end.h"

namespace vp::cva6 {
namespace {

class FastTile final : public Tile, private TileEditor {
 public:
  FastTile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart, const TileConfig& config)
      : Tile(name, clock, hart),
        csrs_(hart),
        mmu_(config.tlb_entries, csrs_),
        data_cache_(config.dcache_bytes, config.dcache_ways, core_bus_, snoops_),
        instruction_cache_(config.icache_bytes, config.icache_ways, csrs_, mmu_, core_bus_, data_cache_) {}

  void start_at(Address entry) override {
    front_end_.start_at(entry);
    started_ = true;
    due_ = 0;
  }

  Cycle tick(Cycle now) override {
    const WordAccess* access = evu_port_.poll();
    const bool interrupted = take_interrupts(now);
    if (!started_) {
      if (access != nullptr) serve_evu(*access);
      return snoops_.miss(now);
    }

    cycle_.now = now;
    const bool bus_moves = begin_bus();
    bool awake = now >= due_ || bus_moves || interrupted || access != nullptr || !clock().sleeping_enabled();
    Cycle snoop_due = kNever;
    if (const Payload* snoop = snoops_.request()) {
      if (snoops_.missing() || (!awake && data_cache_.would_miss(snoop->get_address()))) {
        snoop_due = snoops_.miss(now);
      } else {
        data_cache_.attend();
        awake = true;
      }
    }
    if (!awake) return std::min(due_, snoop_due);

    counts_.count_states(cycle_.events, now - next_cycle_);
    if (interrupted) csrs_.set_supervisor_line((interrupts_.external & 2) != 0);
    // Inputs other than a burst's beats wake the tile, so there are none in a cycle that it has to itself.
    for (bool has_inputs = interrupted || access != nullptr;; has_inputs = false) {
      run_cycle();
      if (has_inputs) latch_inputs(access);
      cycle_.busy >>= 1;
      if ((cycle_.busy & 1) == 0 || !clock().advance_alone()) break;
      ++cycle_.now;
      begin_bus();
    }
    next_cycle_ = cycle_.now + 1;
    const Cycle divided = issue_.divider_free();
    due_ = cycle_.busy != 0 ? next_cycle_ : next_cycle_ <= divided ? std::max(next_cycle_, divided - 1) : kNever;
    return due_;
  }

  Cycle held_cycles() const override { return core_bus_.held_cycles(); }
  std::optional<CachedLine> cached_line(Address line) const override { return data_cache_.find(line); }
  Address pc() const override { return window_[window_.committed].pc; }
  bool timer_interrupt_enabled() const override { return csrs_.timer_interrupt_enabled(); }
  std::uint64_t stores_committed() const override { return commit_.stores_committed(); }
  std::uint64_t stores_performed() const override {
    return stores_committed() - commit_.stores_waiting() - data_cache_.stores_in_flight();
  }
  std::optional<std::uint64_t> read_csr(unsigned number) const override {
    return csrs_.value_of(number, counts_.at(clock().now()));
  }
  std::uint8_t privilege() const override { return csrs_.mode().privilege; }

  void set_gate(CommitGate& gate) override { commit_.set_gate(gate); }
  TileEditor* editor() override { return this; }
  void patch_caches(Address address, std::uint8_t byte) override {
    if (!is_dram(address)) return;
    data_cache_.patch(address, byte);
    instruction_cache_.patch(address, byte);
  }
  void patch_data_cache(Address address, std::span<const std::uint8_t> bytes) override {
    if (!started_ || !is_dram(address)) return;
    for (const std::uint8_t byte : bytes) data_cache_.patch(address++, byte);
  }
  std::uint64_t read_register(unsigned number) const override { return registers_.committed.at(number); }
  void patch_register(unsigned number, std::uint64_t value) override {
    registers_.latest.at(number) = registers_.committed.at(number) = value;
  }
  bool data_cache_idle() const override { return !started_ || data_cache_.handler_idle(); }

 private:
  void set_register(unsigned number, std::uint64_t value) override { registers_.committed.at(number) = value; }
  void set_csr(unsigned number, std::uint64_t value) override {
    csrs_.set(number, value);
    instruction_cache_.forget_line();
  }
  void restart_at(Address pc) override {
    commit_.restart_at(pc);
    interrupt_sleep();
  }
  void rouse() override { commit_.rouse(); }

  void interrupt_sleep() {
    due_ = 0;
    cycle_.moved();  // Inside a tick, which sets `due_` anew.
    wake(clock().now() + 1);
  }

  [[gnu::always_inline]] bool begin_bus() {
    if (!core_bus_.begin(cycle_, held_)) return false;
    data_cache_.attend();
    return true;
  }

  [[gnu::always_inline]] void run_cycle() {
    const bool scoreboard_full = window_.issued - window_.committed == Window::kScoreboardEntries;
    const Resolution* branch = issue_.take_resolution();
    const bool mispredicted = branch != nullptr && branch->mispredicted;
    cycle_.events = (scoreboard_full ? 1U << VP_EVU_SCOREBOARD_FULL : 0) | (mispredicted ? 1U << VP_EVU_MISPREDICT : 0);
    if (lsu_.atomic() != nullptr) data_cache_.attend();
    data_cache_.begin(cycle_);

    const unsigned oldest = window_.committed;
    const CommitStage::Outcome commits = commit_.step(cycle_);
    const bool flush = commits.restart != kNever;
    if (flush && commits.special != nullptr) begin_flush(*commits.special);
    if (mmu_.active()) mmu_.drive_walker(cycle_, data_cache_);
    lsu_.step(cycle_, {&window_[oldest], commits.store, flush});
    data_cache_.end(cycle_);
    if (fpu_.active()) fpu_.step(cycle_);
    issue_.step(cycle_, oldest, flush || mispredicted);
    if (flush || mispredicted) [[unlikely]] {
      front_end_.flush(cycle_, branch, flush ? commits.restart : branch->next);
    } else {
      front_end_.step(cycle_, branch);
    }
    if (mmu_.active() && mmu_.end(cycle_, data_cache_, flush)) instruction_cache_.forget_line();
    core_bus_.end(cycle_);

    counts_.count_events(cycle_.events);
    if (EventPacket packet = evu_.step(cycle_); packet.id != 0) {
      if (tags_privilege_) packet.source = csrs_.mode().privilege;
      events.send(packet, cycle_.now);
    }
    if (commits.special != nullptr) finish_special(*commits.special);
    if (commits.special != nullptr && !flush) mmu_.protect_data(cycle_);
    if (flush) flush_pipeline();
  }

  void begin_flush(const Slot& slot) {
    if (slot.traps() || slot.instruction.op != isa::Op::kFenceI) return;
    instruction_cache_.flush();
    data_cache_.flush();
  }

  void finish_special(const Slot& slot) {
    commit_.finish(slot, cycle_.now);
    instruction_cache_.forget_line();
    if (!slot.traps() && slot.instruction.op == isa::Op::kSfenceVma) {
      mmu_.flush_tlbs(slot.result, static_cast<std::uint16_t>(slot.address));
    }
  }

  void flush_pipeline() {
    window_.committed = window_.issued;
    registers_.flush();
    issue_.flush();
    fpu_.flush();
    cycle_.moved();
  }

  void latch_inputs(const WordAccess* access) {
    csrs_.latch(interrupts_);
    if (access != nullptr) serve_evu(*access);
    cycle_.moved();
  }

  void serve_evu(const WordAccess& access) { complete_evu(access, access_evu(access)); }

  std::uint32_t access_evu(const WordAccess& access) {
    const std::uint32_t old = evu_.read(evu_word_of(access));
    if (access.write) evu_.write(evu_word_of(access), access);
    return old;
  }

  std::uint32_t debug_evu(const WordAccess& access) override {
    if (access.write && started_) {
      due_ = 0;  // The new event may be one that lasts through a sleep.
      wake(clock().now() + 1);
    }
    return access_evu(access);
  }

  void overlay_in_flight(Payload& read) const override {
    if (const Payload* write = core_bus_.write_back()) copy_overlap(read, write->get_address(), data_of(*write));
    data_cache_.overlay_surrendered(read, clock().now());
  }

  CycleState cycle_;
  bool started_ = false;
  /// The next cycle that must be simulated even if nothing comes in.
  Cycle due_ = kNever;
  Cycle next_cycle_ = 0;

  Window window_;
  Registers registers_;
  CsrFile csrs_;
  Evu evu_;
  EventCounts counts_;
  CoreBus core_bus_{bus_};
  Mmu mmu_;
  DataCache data_cache_;
  InstructionCache instruction_cache_;
  LoadStoreUnit lsu_{registers_, csrs_, mmu_, data_cache_};
  Fpu fpu_{registers_, csrs_};
  IssueStage issue_{window_, registers_, lsu_, fpu_};
  CommitStage commit_{{window_, registers_, csrs_, issue_, lsu_, data_cache_, evu_, counts_, observers_}};
  FrontEnd front_end_{window_, csrs_, instruction_cache_};
};

}  // namespace
}  // namespace vp::cva6

std::unique_ptr<vp::Tile> vp::make_fast_tile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart,
                                             const TileConfig& config) {
  return std::make_unique<cva6::FastTile>(name, clock, hart, config);
}
