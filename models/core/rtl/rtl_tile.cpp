#include "models/core/rtl/rtl_tile.h"

#include <Vvp_tile.h>
#include <Vvp_tile__Syms.h>
#include <svdpi.h>

#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "models/bus/verilated_design.h"
#include "models/core/core_ids.h"
#include "models/core/rtl/axi_pin_adapter.h"
#include "models/core/rtl/rtl_core_state.h"
#include "models/core/rtl/state_watch.h"
#include "models/isa/csr_numbers.h"
#include "models/isa/encoding.h"

namespace vp {
namespace {

/// Long enough for a last event to leave the pipeline registers that vp_tile's quiet_o does not look at.
constexpr unsigned kQuietCyclesBeforeSleep = 4;

/// What the rest of the SoC gives a tile in one cycle, but for accesses to its EVU.
struct TileInputs {
  AxiSubordinatePins bus;
  Address snooped = kNever;
  bool snoop_invalidates = false;

  bool operator==(const TileInputs&) const = default;
};

class RtlTile final : public Tile {
 public:
  RtlTile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart);

  void start_at(Address entry) override;
  Cycle tick(Cycle now) override;
  Cycle held_cycles() const override { return held_cycles_; }
  std::optional<CachedLine> cached_line(Address line) const override;
  Address pc() const override { return rtl().commit_pc_o[0]; }
  bool timer_interrupt_enabled() const override { return rtl().timer_enabled_o != 0; }
  const CoreHistory& history() const override { return history_; }
  std::uint64_t stores_performed() const override { return stores_performed_; }
  std::optional<std::uint64_t> read_csr(unsigned number) const override;
  std::uint8_t privilege() const override;
  void set_gate(CommitGate& gate) override { gate_ = &gate; }
  void patch_caches(Address address, std::uint8_t byte) override;
  void patch_data_cache(Address address, std::span<const std::uint8_t> bytes) override;
  std::uint64_t read_register(unsigned number) const override { return register_file()[number]; }
  void patch_register(unsigned number, std::uint64_t value) override { register_file()[number] = value; }
  bool data_cache_idle() const override { return !started_ || (rtl().dcache_missing_o == 0 && !adapter_.writing()); }
  bool freeze() override;
  std::optional<CoreState> frozen_state() const override;
  void restore(const CoreState& state) override;

 private:
  Vvp_tile& rtl() const { return *design_->operator->(); }
  /// Not through DPI, which would have Verilator evaluate all that reads the registers twice.
  VlUnpacked<QData, 32>& register_file() const {
    return rtl()
        .rootp->vp_tile__DOT__i_cva6__DOT__issue_stage_i__DOT__i_issue_read_operands__DOT__i_ariane_regfile__DOT__mem;
  }
  bool asleep() const;
  bool sleeps_without(Address line, Cycle cycle) const override;
  bool may_have_dirty(Address /*line*/) const override { return started_; }
  /// After the edge that ends the last cycle, and before this cycle's handshakes.
  void show_dirty(Cycle now);
  TileInputs read_inputs(const Snoop* snoop);
  void drive(const WordAccess* access);
  /// `steady`: the inputs are those of the last cycle.
  void clock_edge(Cycle now, bool steady);
  void sample_bus();
  void report(Cycle now);
  void pass_gate(Address pc, bool is_ebreak = false);
  void enter_scope() const;
  std::uint32_t debug_evu(const WordAccess& access) override;
  void overlay_in_flight(Payload& read) const override;

  bool started_ = false;
  Cycle held_cycles_ = 0;
  std::unique_ptr<VerilatedDesign<Vvp_tile>> design_;
  /// For calls into the RTL.
  void* scope_;
  AxiPinAdapter adapter_{bus_};
  StateWatch state_;

  TileInputs inputs_;
  /// Since the last edge, something other than `inputs_` has changed what the next one does.
  bool disturbed_ = true;
  /// The last edge changed only the counters of rtl/tile/sleep.vlt. So does each further one with the same inputs.
  bool stalled_ = false;
  /// The cycle after the last edge.
  Cycle next_cycle_ = 0;
  unsigned quiet_cycles_ = 0;
  bool waiting_ = false;
  /// When it froze.
  bool was_waiting_ = false;
  CoreHistory history_;
  std::uint64_t stores_taken_ = 0;
  std::uint64_t stores_performed_ = 0;
  CommitGate* gate_ = nullptr;
  /// Otherwise the CSRs are read as the next clock edge will leave them, since this cycle's commits have been reported.
  bool before_commit_ = false;
};

RtlTile::RtlTile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart)
    : Tile(name, clock, hart),
      design_(std::make_unique<VerilatedDesign<Vvp_tile>>()),
      scope_(const_cast<VerilatedScope*>(rtl().contextp()->scopeFind("TOP.vp_tile"))),
      state_(std::as_bytes(std::span(rtl().rootp->vlSymsp, 1)), *rtl().contextp()) {
  rtl().hart_id_i = hart;
  rtl().core_rst_ni = 0;
  design_->reset();
}

void RtlTile::start_at(Address entry) {
  check(next_cycle_ == 0, "a core can only be started before cycle 0");
  rtl().boot_addr_i = entry;
  design_->clock_edge();
  rtl().core_rst_ni = 1;
  started_ = true;
}

bool RtlTile::freeze() {
  if (!started_ || frozen_) return true;
  was_waiting_ = will_wait(rtl());
  return frozen_ = was_waiting_ || has_just_committed();
}

std::optional<CoreState> RtlTile::frozen_state() const {
  // The results of a cycle's commits are stored by the next edge.
  if (!frozen_ || has_just_committed() || !has_instruction(rtl()) || !has_performed_its_stores()) return std::nullopt;
  CoreState state = read_core_state(rtl(), clock().elapsed() - next_cycle_);
  state.waiting = was_waiting_ ? 1 : 0;
  return state;
}

void RtlTile::restore(const CoreState& state) {
  rtl().core_rst_ni = 0;
  start_at(state.pc);
  write_core_state(rtl(), state);
}

Cycle RtlTile::tick(Cycle now) {
  const Vvp_tile& pins = rtl();
  const bool interrupted = take_interrupts(now);
  const WordAccess* access = evu_port_.poll();
  if (interrupted || access != nullptr) quiet_cycles_ = 0;
  const Snoop* snoop = snoops_.poll(now, started_ && !asleep());
  if (snoop != nullptr) quiet_cycles_ = 0;
  if (asleep()) {
    show_dirty(now);
    return kNever;
  }

  const TileInputs last = std::exchange(inputs_, read_inputs(snoop));
  const bool steady = inputs_ == last && !interrupted && access == nullptr && !disturbed_ && clock().sleeping_enabled();
  if (!steady || !stalled_) {
    drive(access);
    if (frozen_) make_wait(rtl());
    clock_edge(now, steady);
  }
  disturbed_ = access != nullptr;
  show_dirty(now);
  sample_bus();
  if (access != nullptr) complete_evu(*access, pins.evu_rdata_o);
  report(now);

  EventPacket packet = EventPacket::unpack(pins.evu_packet_o);
  if (tags_privilege_) packet.source = pins.privilege_o;
  const bool signals = started_ && packet.id != 0;
  if (signals) events.send(packet, now);
  const bool quiet = !started_ || (pins.quiet_o != 0 && adapter_.idle() && !signals);
  quiet_cycles_ = quiet ? std::min(quiet_cycles_ + 1, kQuietCyclesBeforeSleep) : 0;
  return quiet_cycles_ < kQuietCyclesBeforeSleep ? now + 1 : kNever;
}

bool RtlTile::asleep() const { return quiet_cycles_ >= kQuietCyclesBeforeSleep && clock().sleeping_enabled(); }

bool RtlTile::sleeps_without(Address line, Cycle /*cycle*/) const {
  return !started_ || (asleep() && !cached_line(line));
}

void RtlTile::show_dirty(Cycle now) {
  Glance* glance = snoops_.take_glance(now);
  if (glance == nullptr) return;
  if (const Payload* write = adapter_.write_back(); write != nullptr && write->get_address() == glance->line)
    std::memcpy(glance->dirty.emplace().data(), write->get_data_ptr(), kL1LineBytes);
  if (const std::optional<CachedLine> line = cached_line(glance->line); line && line->dirty) glance->dirty = line->data;
}

TileInputs RtlTile::read_inputs(const Snoop* snoop) {
  TileInputs inputs{.bus = adapter_.drive()};
  if (inputs.bus.r_valid && held_) {
    inputs.bus.r_valid = false;
    ++held_cycles_;
  }
  if (snoop != nullptr) {
    inputs.snooped = snoop->line;
    inputs.snoop_invalidates = snoop->invalidates();
  }
  return inputs;
}

void RtlTile::drive(const WordAccess* access) {
  Vvp_tile& pins = rtl();
  pins.external_irq_i = interrupts_.external;
  pins.software_irq_i = interrupts_.software;
  pins.timer_irq_i = interrupts_.timer;
  pins.evu_write_bytes_i = access != nullptr && access->write ? access->strobe : 0;
  if (access != nullptr) {
    pins.evu_word_i = evu_word_of(*access);
    pins.evu_wdata_i = access->data;
  }

  const AxiSubordinatePins& bus = inputs_.bus;
  pins.ar_ready_i = bus.ar_ready;
  pins.aw_ready_i = bus.aw_ready;
  pins.w_ready_i = bus.w_ready;
  pins.r_valid_i = bus.r_valid;
  pins.r_last_i = bus.r_last;
  pins.r_shared_i = bus.r_shared;
  pins.r_id_i = bus.r_id;
  pins.r_data_i = bus.r_data;
  pins.b_valid_i = bus.b_valid;
  pins.b_exokay_i = bus.b_exokay;
  pins.b_id_i = bus.b_id;

  pins.snoop_valid_i = static_cast<CData>(inputs_.snooped != kNever);
  if (inputs_.snooped == kNever) return;
  pins.snoop_line_i = inputs_.snooped / kL1LineBytes;
  pins.snoop_invalidate_i = inputs_.snoop_invalidates;
}

void RtlTile::clock_edge(Cycle now, bool steady) {
  rtl().slept_i = now - std::exchange(next_cycle_, now + 1);
  const bool may_stall = steady && rtl().moving_o == 0;
  if (may_stall) state_.remember();
  design_->clock_edge();
  stalled_ = may_stall && state_.unchanged();
}

void RtlTile::sample_bus() {
  if (!started_) return;
  const Vvp_tile& pins = rtl();
  if (pins.answer_valid_o != 0)
    snoops_.give_answer(pins.answer_hit_o != 0 ? pins.answer_data_o.data() : nullptr, pins.answer_dirty_o != 0,
                        clock().now());
  const Address read = frozen_ ? harmless_address(pins.ar_id_o, pins.ar_addr_o) : pins.ar_addr_o;
  adapter_.sample({
      .ar = {pins.ar_valid_o != 0, pins.ar_id_o, read, pins.ar_len_o, pins.ar_size_o, pins.ar_lock_o != 0, 0,
             pins.ar_kind_o},
      .aw = {pins.aw_valid_o != 0, pins.aw_id_o, pins.aw_addr_o, pins.aw_len_o, pins.aw_size_o, pins.aw_lock_o != 0,
             pins.aw_atop_o},
      .w_valid = pins.w_valid_o != 0,
      .w_data = pins.w_data_o,
      .r_ready = pins.r_ready_o != 0 && !held_,
      .b_ready = pins.b_ready_o != 0,
  });
}

void RtlTile::report(Cycle now) {
  const Vvp_tile& pins = rtl();
  const auto tell = [&](auto method, const auto&... arguments) { observers_.tell(method, arguments..., now); };

  if (waiting_ != (pins.wfi_o != 0) && !frozen_) {
    waiting_ = !waiting_;
    tell(&CoreObserver::on_wait, waiting_);
  }
  for (unsigned port = 0; (pins.commit_o >> port & 1) != 0; ++port) {
    if (gate_ != nullptr) pass_gate(pins.commit_pc_o[port]);
    history_.commits.add({pins.commit_pc_o[port], now, pins.commit_instr_o[port]});
    tell(&CoreObserver::on_commit, Commit{.pc = pins.commit_pc_o[port],
                                          .instruction = pins.commit_instr_o[port],
                                          .privilege = pins.privilege_o,
                                          .rd = pins.commit_rd_o[port],
                                          .rd_value = pins.commit_rd_data_o[port],
                                          .is_load = (pins.commit_load_o >> port & 1) != 0,
                                          .load_address = pins.commit_load_vaddr_o[port]});
    if (port == 0 && pins.store_o != 0) {
      const unsigned bytes = 1U << pins.store_size_o;
      const std::uint64_t lanes = pins.store_data_o >> (8 * (pins.store_paddr_o % kBeatBytes));
      const Store store{pc(), pins.store_paddr_o, bytes, lanes & ~0ULL >> (kBusBits - 8 * bytes)};
      history_.add(store);
      tell(&CoreObserver::on_store, store);
    }
    if (gate_ != nullptr) gate_->after_commit();
  }
  if (pins.trap_o != 0) {
    const Trap trap{pc(), pins.trap_cause_o, pins.trap_tval_o};
    if (gate_ != nullptr && !trap.is_interrupt()) pass_gate(trap.pc, trap.cause == isa::kBreakpoint);
    tell(&CoreObserver::on_trap, trap);
    if (gate_ != nullptr) gate_->after_commit();
  }
  if (pins.trap_return_o != 0) tell(&CoreObserver::on_trap_return);

  // A store that hits is written at the end of the cycle in which it is taken, so count before adding this cycle's.
  if (pins.dcache_missing_o == 0 && !adapter_.writing()) stores_performed_ = stores_taken_;
  stores_taken_ += pins.store_taken_o;
}

void RtlTile::pass_gate(Address pc, bool is_ebreak) {
  before_commit_ = true;
  gate_->before_commit(pc, is_ebreak);
  before_commit_ = false;
}

void RtlTile::enter_scope() const { svSetScope(scope_); }

std::optional<std::uint64_t> RtlTile::read_csr(unsigned number) const {
  enter_scope();
  unsigned long long value = 0;
  if (Vvp_tile::vp_tile_peek_csr(number, static_cast<svBit>(!before_commit_), &value) == 0) return std::nullopt;
  // The RTL has yet to hear of the cycles that it is sleeping through.
  return number == isa::csr::kMcycle ? value + clock().now() - next_cycle_ : value;
}

std::uint8_t RtlTile::privilege() const {
  enter_scope();
  return Vvp_tile::vp_tile_peek_privilege(static_cast<svBit>(!before_commit_));
}

void RtlTile::patch_caches(Address address, std::uint8_t byte) {
  if (!started_) return;
  enter_scope();
  Vvp_tile::vp_tile_poke_dcache(address, byte);
  disturbed_ = true;
}

void RtlTile::patch_data_cache(Address address, std::span<const std::uint8_t> bytes) {
  for (const std::uint8_t byte : bytes) patch_caches(address++, byte);
}

std::uint32_t RtlTile::debug_evu(const WordAccess& access) {
  enter_scope();
  const std::uint32_t word = Vvp_tile::vp_tile_peek_evu(evu_word_of(access));
  if (access.write) {
    Vvp_tile::vp_tile_poke_evu(evu_word_of(access), access.merged(word));
    disturbed_ = true;
    quiet_cycles_ = 0;  // The new event may be one that lasts through wfi.
    wake(clock().now() + 1);
  }
  return word;
}

std::optional<CachedLine> RtlTile::cached_line(Address line) const {
  if (!started_) return std::nullopt;
  enter_scope();
  std::array<unsigned long long, 2> halves{};
  const unsigned state = Vvp_tile::vp_tile_peek_dcache(line / kL1LineBytes, &halves[0], &halves[1]);
  if (state == 0) return std::nullopt;
  return CachedLine{.data = std::bit_cast<L1Line>(halves), .dirty = (state & 1) != 0, .shared = (state & 4) != 0};
}

void RtlTile::overlay_in_flight(Payload& read) const {
  if (const Payload* write = adapter_.write_back()) copy_overlap(read, write->get_address(), data_of(*write));
}

}  // namespace

std::unique_ptr<Tile> make_rtl_tile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart) {
  return std::make_unique<RtlTile>(name, clock, hart);
}

}  // namespace vp
