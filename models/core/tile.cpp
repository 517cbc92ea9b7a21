#include "models/core/tile.h"

#include <Vvp_tile.h>
#include <svdpi.h>

#include <bit>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/verilated_design.h"

namespace vp {
namespace {

/// Long enough for a last event to leave the pipeline registers that vp_tile's quiet_o does not look at.
constexpr unsigned kQuietCyclesBeforeSleep = 4;

unsigned evu_word_of(const WordAccess& access) {
  return (access.address - VP_EVU_BASE) % VP_EVU_STRIDE / sizeof(std::uint32_t);
}

}  // namespace

Tile::Tile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart)
    : Block(name, clock),
      hart_(hart),
      design_(std::make_unique<VerilatedDesign<Vvp_tile>>()),
      scope_(const_cast<VerilatedScope*>(rtl().contextp()->scopeFind("TOP.vp_tile"))) {
  rtl().hart_id_i = hart;
  rtl().core_rst_ni = 0;
  design_->reset();
}

Tile::~Tile() = default;

Vvp_tile& Tile::rtl() const { return *design_->operator->(); }

void Tile::start_at(Address entry) {
  check(next_cycle_ == 0, "a core can only be started before cycle 0");
  rtl().boot_addr_i = entry;
  design_->clock_edge();
  rtl().core_rst_ni = 1;
  started_ = true;
}

Cycle Tile::tick(Cycle now) {
  Vvp_tile& pins = rtl();
  const bool interrupted = drive_interrupts(now);
  const WordAccess* access = evu_port_.poll();
  if (interrupted || access != nullptr) quiet_cycles_ = 0;
  const Cycle snoop_due = snoops_.request() != nullptr ? snoop_asleep(now) : kNever;
  if (asleep()) return snoop_due;

  pins.slept_i = now - next_cycle_;
  next_cycle_ = now + 1;
  pins.evu_write_bytes_i = access != nullptr && access->write ? access->strobe : 0;
  if (access != nullptr) {
    pins.evu_word_i = evu_word_of(*access);
    pins.evu_wdata_i = access->data;
  }
  drive_bus();
  design_->clock_edge();
  sample_bus();
  if (access != nullptr) evu_port_.complete(pins.evu_rdata_o);
  report(now);

  EventPacket packet = EventPacket::unpack(pins.evu_packet_o);
  if (tags_privilege_) packet.source = pins.privilege_o;
  const bool signals = started_ && packet.id != 0;
  if (signals) events.send(packet, now);
  const bool quiet = !started_ || (pins.quiet_o != 0 && adapter_.idle() && !signals);
  quiet_cycles_ = quiet ? std::min(quiet_cycles_ + 1, kQuietCyclesBeforeSleep) : 0;
  return quiet_cycles_ < kQuietCyclesBeforeSleep ? now + 1 : snoop_due;
}

bool Tile::asleep() const { return quiet_cycles_ >= kQuietCyclesBeforeSleep && clock().sleeping_enabled(); }

Cycle Tile::snoop_asleep(Cycle now) {
  if (!started_ || snoops_.missing() || (asleep() && !cached_line(snoops_.request()->get_address()))) {
    return snoops_.miss(now);
  }
  quiet_cycles_ = 0;
  return kNever;
}

bool Tile::drive_interrupts(Cycle now) {
  bool changed = false;
  const auto drive = [&](Input<InterruptLines>& input, CData& pin, unsigned lines_per_hart) {
    while (const std::optional<InterruptLines> lines = input.take(now)) {
      const auto level = static_cast<CData>(*lines >> (lines_per_hart * hart_) & ((1U << lines_per_hart) - 1));
      changed |= std::exchange(pin, level) != level;
    }
  };
  drive(external_interrupts, rtl().external_irq_i, 2);
  drive(software_interrupts, rtl().software_irq_i, 1);
  drive(timer_interrupts, rtl().timer_irq_i, 1);
  return changed;
}

void Tile::drive_bus() {
  Vvp_tile& pins = rtl();
  const AxiSubordinatePins& bus = adapter_.drive();
  pins.ar_ready_i = bus.ar_ready;
  pins.aw_ready_i = bus.aw_ready;
  pins.w_ready_i = bus.w_ready;
  pins.r_valid_i = static_cast<CData>(bus.r_valid && !held_);
  if (bus.r_valid && held_) ++held_cycles_;
  pins.r_last_i = bus.r_last;
  pins.r_shared_i = bus.r_shared;
  pins.r_id_i = bus.r_id;
  pins.r_data_i = bus.r_data;
  pins.b_valid_i = bus.b_valid;
  pins.b_exokay_i = bus.b_exokay;
  pins.b_id_i = bus.b_id;

  const Payload* snoop = snoops_.missing() ? nullptr : snoops_.request();
  pins.snoop_valid_i = static_cast<CData>(snoop != nullptr);
  if (snoop == nullptr) return;
  pins.snoop_line_i = snoop->get_address() / kL1LineBytes;
  pins.snoop_invalidate_i = static_cast<CData>(axi(*snoop).coherence != Coherence::kReadShared);
}

void Tile::sample_bus() {
  if (!started_) return;
  const Vvp_tile& pins = rtl();
  if (pins.answer_valid_o != 0)
    snoops_.answer(pins.answer_hit_o != 0 ? pins.answer_data_o.data() : nullptr, pins.answer_dirty_o != 0);
  adapter_.sample({
      .ar = {pins.ar_valid_o != 0, pins.ar_id_o, pins.ar_addr_o, pins.ar_len_o, pins.ar_size_o, pins.ar_lock_o != 0, 0,
             pins.ar_kind_o},
      .aw = {pins.aw_valid_o != 0, pins.aw_id_o, pins.aw_addr_o, pins.aw_len_o, pins.aw_size_o, pins.aw_lock_o != 0,
             pins.aw_atop_o},
      .w_valid = pins.w_valid_o != 0,
      .w_data = pins.w_data_o,
      .r_ready = pins.r_ready_o != 0 && !held_,
      .b_ready = pins.b_ready_o != 0,
  });
}

void Tile::report(Cycle now) {
  const Vvp_tile& pins = rtl();
  const auto tell = [&](auto method, const auto&... arguments) {
    for (CoreObserver* observer : observers_) (observer->*method)(arguments..., now);
  };

  if (waiting_ != (pins.wfi_o != 0)) {
    waiting_ = !waiting_;
    tell(&CoreObserver::on_wait, waiting_);
  }
  for (unsigned port = 0; (pins.commit_o >> port & 1) != 0; ++port) {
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
      ++stores_committed_;
      tell(&CoreObserver::on_store, Store{pc(), pins.store_paddr_o, bytes, lanes & ~0ULL >> (kBusBits - 8 * bytes)});
    }
  }
  if (pins.trap_o != 0) tell(&CoreObserver::on_trap, Trap{pc(), pins.trap_cause_o, pins.trap_tval_o});
  if (pins.trap_return_o != 0) tell(&CoreObserver::on_trap_return);

  // A store that hits is written at the end of the cycle in which it is taken, so count before adding this cycle's.
  if (pins.dcache_missing_o == 0 && !adapter_.writing()) stores_performed_ = stores_taken_;
  stores_taken_ += pins.store_taken_o;
}

void Tile::enter_scope() const { svSetScope(scope_); }

std::uint32_t Tile::debug_evu(const WordAccess& access) {
  enter_scope();
  const std::uint32_t word = Vvp_tile::vp_tile_peek_evu(evu_word_of(access));
  if (access.write) {
    Vvp_tile::vp_tile_poke_evu(evu_word_of(access), access.merged(word));
    quiet_cycles_ = 0;  // The new event may be one that lasts through wfi.
    wake(clock().now() + 1);
  }
  return word;
}

bool Tile::peek(Address address, std::span<std::uint8_t> data) {
  return debug_transfer(*bus_.socket.operator->(), kRead, address, data);
}

std::optional<CachedLine> Tile::cached_line(Address line) const {
  if (!started_) return std::nullopt;
  enter_scope();
  std::array<unsigned long long, 2> halves{};
  const unsigned state = Vvp_tile::vp_tile_peek_dcache(line / kL1LineBytes, &halves[0], &halves[1]);
  if (state == 0) return std::nullopt;
  return CachedLine{.data = std::bit_cast<L1Line>(halves), .dirty = (state & 1) != 0, .shared = (state & 4) != 0};
}

unsigned Tile::overlay(Payload& read) const {
  if (const Payload* write_back = adapter_.write_back())
    copy_overlap(read, write_back->get_address(), data_of(*write_back));
  const Address end = read.get_address() + read.get_data_length();
  for (Address line = read.get_address() & ~Address{kL1LineBytes - 1}; line < end; line += kL1LineBytes) {
    if (const std::optional<CachedLine> cached = cached_line(line)) copy_overlap(read, line, cached->data);
  }
  return read.get_data_length();
}

Address Tile::pc() const { return rtl().commit_pc_o[0]; }

bool Tile::timer_interrupt_enabled() const { return rtl().timer_enabled_o != 0; }

}  // namespace vp
