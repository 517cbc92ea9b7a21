#include "models/core/fast/fast_tile.h"

#include "models/core/fast/pipeline.h"

namespace vp::cva6 {
namespace {

/// Joins a core to the clock, which it may be ahead of. Whatever looks at it or changes it takes it back first.
class FastTile final : public Tile, private TileEditor {
 public:
  FastTile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart, const TileConfig& config,
           const ReplayConfig& replay)
      : Tile(name, clock, hart),
        data_(hart, config, {observers_, snoops_, events, tags_privilege_}, link_),
        engine_({.bytes = replay.enabled ? replay.bytes : 0,
                 .checks = replay.checked,
                 .chaos_seed = clock.shuffle_seed() == 0 ? 0 : clock.shuffle_seed() + hart},
                pipeline_, data_, std::as_writable_bytes(std::span(static_cast<DatapathState*>(&data_), 1)),
                data_.journal) {}

  void start_at(Address entry) override {
    pipeline_.start_at(entry);
    started_ = true;
  }

  Cycle tick(Cycle now) override {
    const Cycle wish = withdraw_wish();
    const WordAccess* access = evu_port_.poll();
    const bool interrupted = take_interrupts(now);
    if (!started_) {
      if (access != nullptr) serve_evu(*access);
      return kNever;
    }
    if (Glance* glance = snoops_.take_glance(now)) [[unlikely]] {
      show_dirty(*glance, now);
    }
    data_.settings_changed |= interrupted || data_.commits_wanted != observers_.want_commits();
    bool news = data_.settings_changed || access != nullptr || link_.has_news();
    if (engine_.has_begun(now) && (news || snoops_.arrives(now))) engine_.rewind(now);
    if (data_.now > now) return due_ = wish;

    const bool awake = news || !engine_.asleep() || !clock().sleeping_enabled();
    news |= take_snoop(now, awake);
    if (!awake && !news) return kNever;
    if (news) link_.horizon.note_news(now);
    if (data_.now != now) data_.counts.wake_up(now - std::exchange(data_.now, now));

    if (interrupted) data_.csrs.set_supervisor_line((interrupts_.external & 2) != 0);
    engine_.simulate(news);
    if (!interrupted && access == nullptr) return due_ = run_on();

    // These pass a register, so the control hears of them in the next cycle.
    data_.csrs.latch(interrupts_);
    if (access != nullptr) serve_evu(*access);
    data_.settings_changed = true;
    return due_ = now + 1;
  }

  Cycle held_cycles() const override { return link_.held_cycles(); }
  std::optional<CachedLine> cached_line(Address address) const override {
    const CacheLine* line = is_dram(address) ? at_clock().dcache.find(address) : nullptr;
    return line != nullptr ? std::optional(CachedLine{line->bytes, line->dirty(), line->shared()}) : std::nullopt;
  }
  Address pc() const override { return control().pc().value_or(history().commits.last().pc); }
  bool timer_interrupt_enabled() const override { return data_.csrs.timer_interrupt_enabled(); }
  const CoreHistory& history() const override { return at_clock().history; }
  std::uint64_t stores_performed() const override {
    const unsigned in_flight = control().data_cache().stores_in_flight();
    return data_.stores_taken - in_flight;
  }
  std::optional<std::uint64_t> read_csr(unsigned number) const override {
    return data_.csrs.value_of(number, at_clock().counts_at(clock().now()));
  }
  std::uint8_t privilege() const override { return data_.csrs.mode().privilege; }
  ReplayCounts replay_counts() const override { return engine_.counts(); }

  void set_gate(CommitGate& gate) override {
    check(!engine_.replays(), "a core with a gate must not replay");
    gated_ = true;
    pipeline_.commit_stage().set_gate(gate);
  }
  TileEditor* editor() override { return this; }
  void patch_caches(Address address, std::uint8_t byte) override {
    if (!is_dram(address)) return;
    at_clock().dcache.patch(address, byte);
    data_.icache.patch(address, byte);
    note_change();
    if (gated_) pipeline_.take_changes(data_.csrs.mode());  // Its cycle is under way.
  }
  void patch_data_cache(Address address, std::span<const std::uint8_t> bytes) override {
    if (!started_ || !is_dram(address)) return;
    for (const std::uint8_t byte : bytes) at_clock().dcache.patch(address++, byte);
  }
  std::uint64_t read_register(unsigned number) const override { return at_clock().registers[number]; }
  void patch_register(unsigned number, std::uint64_t value) override { at_clock().registers.overwrite(number, value); }
  bool data_cache_idle() const override { return !started_ || control().data_cache().handler_idle(); }

  bool freeze() override {
    if (!started_ || frozen_) return true;
    control();
    CommitStage& commits = pipeline_.commit_stage();
    was_waiting_ = commits.is_waiting();
    if (!was_waiting_ && !has_just_committed()) return false;
    engine_.stop_replaying();
    commits.freeze();
    note_change();
    return frozen_ = true;
  }
  std::optional<CoreState> frozen_state() const override {
    const std::optional<Address> next = control().pc();
    if (!frozen_ || !next || !has_performed_its_stores()) return std::nullopt;
    CoreState state{.pc = *next, .waiting = was_waiting_ ? 1U : 0U};
    const Registers registers = pipeline_.committed(data_.registers);
    for (Cell cell = 0; cell < isa::kRegisters; ++cell) state.registers[cell] = registers[cell];
    EventCounts counts = data_.counts;
    counts.wake_up(clock().elapsed() - data_.now);
    data_.csrs.save(state, counts.at(clock().elapsed(), data_.history.commits.count()));
    return state;
  }
  void restore(const CoreState& state) override {
    start_at(state.pc);
    for (Cell cell = 1; cell < isa::kRegisters; ++cell) data_.registers.overwrite(cell, state.registers[cell]);
    data_.csrs.restore(state, data_.counts_at(0));
    if (state.waiting != 0) pipeline_.commit_stage().start_waiting();
  }

 private:
  void set_register(unsigned number, std::uint64_t value) override {
    if (number != 0) patch_register(number, value);
  }
  void set_csr(unsigned number, std::uint64_t value) override {
    data_.csrs.set(number, value);
    pipeline_.take_changes(data_.csrs.mode());
  }
  void restart_at(Address pc) override {
    pipeline_.commit_stage().restart_at(pc);
    note_change();
  }
  void rouse() override { pipeline_.commit_stage().rouse(); }

  /// Returns whether a snoop is news.
  bool take_snoop(Cycle now, bool awake) {
    const Snoop* snoop = snoops_.poll(now, awake);
    if (snoop == nullptr || data_.serves_snoop) return false;
    data_.snooped = *snoop;
    return data_.serves_snoop = data_.snoop_is_new = true;
  }

  /// Simulates what follows the clock's cycle: for good while no other block has work, and then on speculation.
  /// Returns when it needs the clock again.
  Cycle run_on() {
    while (!engine_.asleep()) {
      const Cycle alone = clock().alone_until();
      engine_.run_until(alone);
      if (engine_.asleep()) break;
      if (data_.now == alone) {
        if (!is_due_in_next_cycle())
          engine_.run_ahead(
              std::min({clock().horizon(), snoops_.coming(clock().now()), link_.horizon.from(data_.now)}));
        return engine_.asleep() ? kNever : data_.now;
      }
      clock().advance_to(data_.now);
      engine_.simulate(false);
    }
    return kNever;
  }

  /// A tick that is no longer needed would keep the clock from being idle. The ports ask again in the next tick.
  Cycle withdraw_wish() {
    const Cycle wish = std::exchange(due_, kNever);
    if (wish != kNever && wish > clock().now() + 1 && !expects_interrupts()) withdraw(wish);
    return wish;
  }

  void rewind(Cycle cycle) override {
    if (!engine_.has_begun(cycle)) return;
    engine_.rewind(cycle);
    withdraw_wish();
    wake(due_ = cycle);
  }
  /// The datapath as it would be had the core never run ahead.
  Datapath& at_clock() const {
    auto& self = const_cast<FastTile&>(*this);
    self.rewind(next_turn());
    return self.data_;
  }
  const Pipeline& control() const {
    at_clock();
    const_cast<replay::Engine&>(engine_).show_control();
    return pipeline_;
  }
  void before_change_of_interest() override { rewind(next_turn()); }
  void note_change() {
    data_.settings_changed = true;
    if (started_) wake_next();
  }

  void serve_evu(const WordAccess& access) { complete_evu(access, data_.evu.serve(evu_word_of(access), access)); }
  std::uint32_t debug_evu(const WordAccess& access) override {
    if (access.write) {
      at_clock();
      note_change();  // The new event may be one that lasts through a sleep.
    }
    return data_.evu.serve(evu_word_of(access), access);
  }

  bool sleeps_without(Address line, Cycle cycle) const override {
    if (!started_) return true;
    return engine_.asleep() && data_.now <= cycle &&
           const_cast<CacheArray&>(data_.dcache).find_rarely(line) == nullptr && !MissHandler::is_leaving(data_, line);
  }

  // This holds even ahead of the clock, since a line enters or is written back only by way of news.
  bool may_have_dirty(Address line) const override {
    return const_cast<CacheArray&>(data_.dcache).find_rarely(line) != nullptr || data_.miss.line == line ||
           MissHandler::is_leaving(data_, line);
  }

  void show_dirty(Glance& glance, Cycle now) {
    if (engine_.has_begun(now)) engine_.rewind(now);
    if (data_.miss.written_line == glance.line) glance.dirty = data_.requests[kData].data;
    if (const CacheLine* line = data_.dcache.find(glance.line); line != nullptr && line->dirty())
      glance.dirty = line->bytes;
  }

  void overlay_in_flight(Payload& read) const override {
    const Datapath& data = at_clock();
    if (data.miss.written_line != kNever) copy_overlap(read, data.miss.written_line, data.requests[kData].data);
    // A snoop has just taken it, and nobody else has it yet.
    if (data.surrendered_at == clock().now())
      copy_overlap(read, line_address(data.surrendered.tag), data.surrendered.bytes);
  }

  bool started_ = false;
  bool gated_ = false;
  /// When it froze.
  bool was_waiting_ = false;
  /// What the last tick asked for.
  Cycle due_ = kNever;
  CoreLink link_{bus_, *this, held_, frozen_};
  Datapath data_;
  Pipeline pipeline_{data_};
  replay::Engine engine_;
};

}  // namespace
}  // namespace vp::cva6

std::unique_ptr<vp::Tile> vp::make_fast_tile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart,
                                             const TileConfig& config, const ReplayConfig& replay) {
  return std::make_unique<cva6::FastTile>(name, clock, hart, config, replay);
}
