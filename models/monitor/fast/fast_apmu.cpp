#include <algorithm>
#include <bit>
#include <limits>

#include "models/monitor/factory.h"
#include "models/monitor/fast/control_registers.h"
#include "models/monitor/fast/pe_replay.h"
#include "models/monitor/fast/register_map.h"
#include "models/monitor/fast/spin_finder.h"

namespace vp {
namespace {

// The PE and the timer keep step with the clock only where they must. Otherwise they are away, up to a cycle that is
// known: ahead, in a stretch that the replay can take back, or behind, in a spin. Only the counters' events keep up
// then. The PE is brought to the present when somebody looks, and just before an event or an access that it would
// notice.
class FastApmu final : public ApmuLogic {
 public:
  FastApmu(const ApmuConfig& config, PeTrace& trace)
      : trace_(trace),
        replays_(config.replay),
        errata_(config.errata),
        ispm_(VP_ISPM_BASE, config.ispm_bytes, errata_.banks()),
        dspm_(config.dspm_base(), config.dspm_bytes, errata_.banks()) {}

  const Outputs& advance(Cycle cycles, const Inputs& inputs) override {
    if (cycles > 1) pass(cycles - 1);
    outputs_.bus.reset();
    if (away_ && ((inputs.bus != nullptr && disturbs_pe(*inputs.bus)) || events_disturb_pe())) come_back();
    if (away_) {
      step_without_pe(inputs);
    } else {
      step(inputs);
    }
    if (++now_ == away_until_ && away_) arrive();
    if (!away_ && !bus_ && !hold() && replays_ && replay_.enter()) run_ahead();
    outputs_.interrupts = bank_.interrupts();
    const CounterMask watched = away_ ? watched_ | watched_overflow_ : pe_.waits_for();
    const CounterMask urgent = (watched | bank_.irq_enabled() | bank_.order_sensitive()) & bank_.selective();
    if (std::exchange(urgent_, urgent) != urgent) ++outputs_.selection;
    outputs_.idle_cycles = std::min(quiet_cycles(watched), kNever - 1) + 1;
    return outputs_;
  }

  bool is_urgent(unsigned index, const EventPacket& packet) const override {
    return (bank_.selecting(index, packet) & urgent_) != 0;
  }

  std::uint32_t urgent_ports() const override { return bank_.ports_of(urgent_); }

  void count_late(unsigned index, std::span<const std::uint32_t> packets) override { bank_.count_late(index, packets); }

  PeStatus pe_status() override {
    catch_up();
    replay_.leave();
    trace_.flush();
    PeStatus status = trace_.totals();
    pe_.describe(hold(), status);
    return status;
  }

  std::optional<std::uint32_t> debug(const WordAccess& access) override {
    if (access.address > std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
    if (ahead_ || (away_ && pe_now_ < now_) || access.write) return debug_in_the_present(access);
    return peek(access.address);
  }

  std::uint32_t take_overwritten_counters() override {
    catch_up();
    return std::exchange(overwritten_, 0);
  }

  std::optional<std::uint32_t> read_pe_csr(unsigned number) override {
    catch_up();
    return pe_.csrs().value_of(number);
  }

  PeEdit edit_pe(unsigned number, std::uint32_t value) override {
    come_back();
    return pe_.edit(number, value) ? PeEdit::kDone : PeEdit::kBusy;
  }

  std::optional<ApmuState> state() override {
    catch_up();
    replay_.leave();
    ApmuState state{.timer = control_.timer_after(0), .period = control_.period()};
    for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) state.budgets[index] = bank_.read(budget_address(index));
    return pe_.save(hold(), state) ? std::optional(state) : std::nullopt;
  }

  void restore(const ApmuState& state) override {
    control_.restore(state.timer, state.period);
    for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) bank_.write(budget_address(index), state.budgets[index]);
    pe_.restore(state);
  }

 private:
  static constexpr CounterMask kAllCounters = ~CounterMask{0};
  /// A shorter spin would be stepped through all the same.
  static constexpr std::uint64_t kFewestTurns = 3;
  static constexpr Cycle kShortestReach = 16;
  /// After so long with no event, it pays to assume that there will be none.
  static constexpr Cycle kCalmCycles = 1024;

  static std::uint32_t budget_address(unsigned index) { return apmu_map::kBudget + VP_COUNTER_STRIDE * index; }

  bool hold() const { return control_.hold(); }

  Scratchpad* scratchpad_at(std::uint32_t address) {
    return dspm_.contains(address) ? &dspm_ : ispm_.contains(address) ? &ispm_ : nullptr;
  }

  /// How many of the next cycles change no output, and nothing that the PE can see, unless they have inputs.
  Cycle quiet_cycles(CounterMask watched) const {
    if (bus_ || (!away_ && !pe_.is_still(hold()))) return 0;
    if ((bank_.under_way() & (watched | bank_.irq_enabled())) != 0 || !bank_.interrupts_settled()) return 0;
    return away_ ? away_until_ - now_ - 1 : control_.cycles_before_reload();
  }

  /// Ends quiet cycles.
  void pass(Cycle cycles) {
    // A debug write inside a cycle has brought the PE back, which then owes that cycle.
    for (; cycles != 0 && !away_ && !pe_.is_still(hold()); --cycles, ++now_) step({});
    for (Cycle cycle = 0; cycle < cycles && bank_.under_way() != 0; ++cycle) bank_.step(nullptr, 0);
    now_ += cycles;
    if (away_) return;
    pe_.stand_still(cycles);
    control_.pass(cycles);
    finder_.disturb(now_);
  }

  [[gnu::noinline]] void step(const Inputs& inputs) {
    const bool reloads = control_.cycles_before_reload() == 0;
    if (bus_ || reloads) finder_.disturb(now_);
    replay_.leave();
    const Pe::Effects& effects = step_pe<true>(now_, reloads, inputs.packets);
    if (inputs.manager != nullptr) pe_.answer(inputs.manager->data, inputs.manager->error);
    outputs_.manager = pe_.target() == Pe::Target::kManager ? &pe_.access() : nullptr;
    if (inputs.bus != nullptr) bus_ = *inputs.bus;

    if (effects.trapped) finder_.disturb(now_);
    if (effects.retired) finder_.on_retired(pe_.last());
    went_back_ |= effects.went_back;
    if (went_back_ && pe_.starts_instruction()) look_for_spin();
  }

  void step_without_pe(const Inputs& inputs) {
    const bool writes = bus_ && serve(nullptr, false, bank_.events());
    bank_.step(inputs.packets, 0);
    if (writes) write_register(write_.address, write_.data);
    if (inputs.bus != nullptr) bus_ = *inputs.bus;
  }

  /// A cycle of the PE, the timer and whatever the PE or the bus accesses. `Current` if it is the counters' cycle too.
  template <bool Current>
  const Pe::Effects& step_pe(Cycle cycle, bool reloads, const PortPackets* packets) {
    Scratchpad* scratchpad = bus_ ? scratchpad_at(bus_->address) : nullptr;
    const bool pe_at_registers = pe_.target() == Pe::Target::kRegisters;
    const Pe::Effects& effects = pe_.step({.hold = hold(),
                                           .ispm_busy = scratchpad == &ispm_,
                                           .dspm_busy = scratchpad == &dspm_,
                                           .boot_address = control_.boot_address()});
    const CounterMask replaced = reloads ? kAllCounters : effects.written;
    bool writes = false;
    if ((Current && bus_) || pe_at_registers) {
      writes = serve(scratchpad, pe_at_registers, replaced | effects.cleared | (Current ? bank_.events() : 0));
    }

    // The writers, in rising order of priority. A store is served only if its counter has no other.
    if (Current) bank_.step(packets, replaced);
    if (reloads) bank_.reload(~effects.written);
    if (effects.written != 0) bank_.set_value(std::countr_zero(effects.written), pe_.written_value());
    bank_.clear_pending(effects.cleared);
    overwritten_ |= replaced;
    control_.pass(1);
    if (reloads) control_.reload();
    if (writes) write_register(write_.address, write_.data);

    if (effects.trapped || (effects.retired && trace_.observed())) {
      trace_.report(pe_.commit(), cycle);
    } else if (effects.retired) {
      trace_.count(1);
    }
    return effects;
  }

  /// Serves the bus, and the PE if the registers are free. True if `write_` is due at the end of the cycle.
  bool serve(Scratchpad* scratchpad, bool pe_at_registers, CounterMask busy) {
    const auto must_wait = [&](const WordAccess& access) { return (value_written_by(access) & busy) != 0; };
    if (bus_ && !apmu_map::is_register(bus_->address)) {
      outputs_.bus = scratchpad != nullptr ? serve_scratchpad(*scratchpad, *bus_, errata_.bank_of(bus_->strobe)) : 0;
      bus_.reset();
    }
    const bool serves_bus = bus_ && !must_wait(*bus_);
    if (!serves_bus && (!pe_at_registers || must_wait(pe_.access()))) return false;

    const WordAccess access = serves_bus ? *bus_ : pe_.access();
    const std::uint32_t old = read_register(access.address);
    if (serves_bus) {
      outputs_.bus = old;
      bus_.reset();
    } else {
      pe_.answer(old, false);
    }
    if (!access.write) return false;
    overwritten_ |= value_written_by(access);
    write_ = {.address = access.address, .data = access.merged(old)};
    return true;
  }

  std::uint32_t serve_scratchpad(Scratchpad& scratchpad, const WordAccess& access, unsigned bank) {
    if (access.write && &scratchpad == &ispm_) replay_.forget();
    return scratchpad.serve(access, bank);
  }

  static CounterMask value_written_by(const WordAccess& access) {
    const bool is_value = apmu_map::register_of(access.address) == apmu_map::kValue;
    return access.write && is_value ? counter_bit(apmu_map::counter_of(access.address)) : 0;
  }

  std::optional<std::uint32_t> peek(std::uint32_t address) {
    if (apmu_map::is_register(address)) return read_register(address);
    const Scratchpad* scratchpad = scratchpad_at(address);
    return scratchpad != nullptr ? std::optional(scratchpad->read(address)) : std::nullopt;
  }

  [[gnu::noinline]] std::optional<std::uint32_t> debug_in_the_present(const WordAccess& access) {
    catch_up();
    const std::optional<std::uint32_t> old = peek(access.address);
    if (!old || !access.write) return old;
    Scratchpad* scratchpad = scratchpad_at(access.address);
    if (scratchpad == nullptr && !is_loadable(access.address)) return std::nullopt;
    come_back();
    if (scratchpad != nullptr) return serve_scratchpad(*scratchpad, access, 0);
    write_register(access.address, access.merged(*old));
    return old;
  }

  /// What debug transport may write.
  static bool is_loadable(std::uint32_t address) {
    if (address >= VP_APMU_COUNTER0) return apmu_map::register_of(address) != apmu_map::kBudget;
    return address == VP_APMU_STATUS || address == VP_APMU_BOOT_ADDRESS;
  }

  std::uint32_t read_register(std::uint32_t address) const {
    return address >= VP_APMU_COUNTER0 ? bank_.read(address) : control_.read(address);
  }

  void write_register(std::uint32_t address, std::uint32_t word) {
    if (address < VP_APMU_COUNTER0) return control_.write(address, word);
    bank_.write(address, word);
    if (apmu_map::register_of(address) == apmu_map::kEventSel) ++outputs_.selection;
  }

  /// Tells the finder of the counters' events.
  CounterHistory note_events() {
    const CounterHistory events = bank_.take_history();
    if (events.counted != 0) calm_from_ = now_ + kCalmCycles;
    finder_.on_events(events);
    return events;
  }

  /// At the end of a step.
  [[gnu::noinline]] void look_for_spin() {
    went_back_ = false;
    note_events();
    if (bus_) return;
    spin_ = finder_.on_jump(pe_.last().pc, pe_, now_ + 1, control_.timer_after(0), dspm_);
    if (spin_) begin_spin(now_ + 1);
  }

  [[gnu::noinline]] void begin_spin(Cycle start) {
    const std::uint64_t turns = std::min(spin_->turns, control_.cycles_before_reload() / spin_->stride.now);
    if (turns < kFewestTurns || (spin_->written & bank_.irq_enabled()) != 0 || !observers_can_miss(finder_.steps())) {
      spin_.reset();
      return finder_.give_up();
    }
    turn_start_ = start;
    go_away(start, start + turns * spin_->stride.now, spin_->watched, spin_->watched_overflow);
  }

  /// Replays for as long as nothing shows outside, or up to a spin.
  [[gnu::noinline]] void run_ahead() {
    note_events();
    const CounterMask readable = now_ >= calm_from_ ? kAllCounters : ~bank_.selective();
    const Cycle end = now_ + std::min(reach_, control_.cycles_before_reload());
    replay_.begin(now_, readable);
    replay_.pin_read();
    while (!spin_ && replay_.run(end, &finder_)) {
      const Cycle then = replay_.now();
      spin_ = finder_.on_jump(replay_.last_pc(), pe_, then, control_.timer_after(then - now_), dspm_);
    }
    if (replay_.now() == now_) return;
    ahead_ = true;
    go_away(now_, replay_.now(), replay_.counters_read(), 0);
  }

  void go_away(Cycle from, Cycle until, CounterMask watched, CounterMask watched_overflow) {
    away_ = true;
    pe_now_ = from;
    away_until_ = until;
    watched_ = watched;
    watched_overflow_ = watched_overflow;
  }

  /// The clock has reached the cycle up to which the PE was away.
  [[gnu::noinline]] void arrive() {
    away_ = false;
    if (!std::exchange(ahead_, false)) {
      run_behind();
      return spin_.reset();
    }
    keep_replayed();
    reach_ = std::min(2 * reach_, PeReplay::kMostCycles);
    if (!spin_) return;
    // The finder has not seen the events of the stretch.
    if (spin_->depends_on(note_events())) return spin_.reset();
    begin_spin(now_);
  }

  /// Before a cycle that the PE has not reckoned with.
  [[gnu::noinline]] void come_back() {
    if (ahead_) reach_ = std::max(now_ - pe_now_, kShortestReach);
    catch_up();
    away_ = false;
    spin_.reset();
    replay_.leave();
    finder_.disturb(now_);
  }

  bool observers_can_miss(std::span<const PeStep> steps) {
    std::array<std::uint32_t, Turn::kMaxSteps> pcs{};
    PeLoop loop{.pcs = {pcs.data(), steps.size()}};
    for (std::size_t index = 0; index < steps.size(); ++index) {
      pcs[index] = steps[index].pc;
      loop.written_registers |= 1U << steps[index].instruction.rd;
    }
    return trace_.can_miss(loop);
  }

  /// A spin goes on beside an access to a counter that it does not use, such as a core's answer to a halt.
  bool disturbs_pe(const WordAccess& access) const {
    if (ahead_ || !spin_ || spin_->uses_registers) return true;
    if (!apmu_map::is_register(access.address) || access.address < VP_APMU_COUNTER0) return true;
    return (counter_bit(apmu_map::counter_of(access.address)) & (watched_ | watched_overflow_)) != 0;
  }

  bool events_disturb_pe() const {
    const CounterMask events = bank_.events();
    if ((events & watched_) != 0) return true;
    return (events & watched_overflow_) != 0 && bank_.overflow_changes(watched_overflow_) != 0;
  }

  /// Brings a PE that is away to the present. It stays away, since its next cycles still need no tick.
  void catch_up() {
    if (std::exchange(ahead_, false)) {
      replay_.undo();
      spin_.reset();
      finder_.disturb(now_);
    }
    if (away_ && pe_now_ < now_) run_behind();
  }

  [[gnu::noinline]] void run_behind() {
    while (pe_now_ < now_) {
      const Cycle start = pe_now_;
      const Cycle end = spin_ ? skip_turns() : now_;
      if (replay_.enter()) {
        replay_.begin(pe_now_, kAllCounters);
        const Cycle reach = std::min(end, pe_now_ + PeReplay::kMostCycles);
        while (replay_.run(reach, nullptr) && replay_.now() != reach) {
        }
        keep_replayed();
      }
      if (pe_now_ != start) continue;
      replay_.leave();
      step_pe<false>(pe_now_, false, nullptr);
      replay_.repeat_pinned_read(pe_now_++);
    }
  }

  void keep_replayed() {
    replay_.keep();
    control_.pass(replay_.now() - pe_now_);
    pe_now_ = replay_.now();
  }

  /// Skips what it can of the spin, and returns up to where the PE has to run before it can skip more.
  Cycle skip_turns() {
    const Cycle length = spin_->stride.now;
    if (pe_now_ == turn_start_ + length) turn_start_ = pe_now_;
    // Observers are promised the last whole turn.
    if (pe_now_ == turn_start_ && now_ - pe_now_ >= 2 * length) {
      const std::uint64_t turns = (now_ - pe_now_) / length - 1;
      pe_.repeat(spin_->stride.registers, spin_->stride.counters, turns);
      control_.pass(turns * length);
      trace_.count(turns * spin_->instructions);
      pe_now_ = turn_start_ += turns * length;
    }
    return std::min(now_, turn_start_ + length);
  }

  PeTrace& trace_;
  bool replays_;
  Errata errata_;
  /// The first selection differs from the one that has every packet urgent.
  Outputs outputs_{.selection = 1};
  CounterMask urgent_ = 0;
  /// How many cycles are complete.
  Cycle now_ = 0;
  ControlRegisters control_;
  CounterMask overwritten_ = 0;
  /// The bus's word, from the cycle after its start until it is served.
  std::optional<WordAccess> bus_;
  /// A register and the whole word that it gets.
  WordAccess write_;

  bool away_ = false;
  bool ahead_ = false;
  /// While the PE is away: the cycles that it and the timer have completed for good, and the first that is not known.
  Cycle pe_now_ = 0;
  Cycle away_until_ = 0;
  /// It has reckoned with no event of the first, and no change in the overflow bits of the second.
  CounterMask watched_ = 0;
  CounterMask watched_overflow_ = 0;
  /// How far it may run ahead: less after a stretch was wasted.
  Cycle reach_ = PeReplay::kMostCycles;
  Cycle calm_from_ = 0;
  /// The spin that it is in, or that follows its stretch.
  std::optional<Spin> spin_;
  Cycle turn_start_ = 0;
  /// A step has jumped back, and the next instruction has not started.
  bool went_back_ = false;

  Scratchpad ispm_;
  Scratchpad dspm_;
  CounterBank bank_{errata_};
  SpinFinder finder_;
  Pe pe_{ispm_, dspm_, bank_, errata_};
  PeReplay replay_{pe_, dspm_, bank_, trace_};
};

}  // namespace

std::unique_ptr<ApmuLogic> make_fast_apmu(const ApmuConfig& config, PeTrace& trace) {
  return std::make_unique<FastApmu>(config, trace);
}

}  // namespace vp
