#pragma once

#include <optional>

#include "models/core/core_state.h"
#include "models/core/fast/pmp.h"
#include "models/core/fast/window.h"
#include "models/core/interrupt_pins.h"
#include "models/isa/encoding.h"

namespace vp::cva6 {

/// All that the pipeline needs of the CSRs in every cycle, worked out when one of them changes.
struct Mode {
  bool operator==(const Mode&) const = default;

  isa::Rounding rounding_of(const isa::Instruction& instruction) const {
    return instruction.rounding() == isa::Rounding::kDynamic ? rounding : instruction.rounding();
  }
  /// Whether this mode may run an instruction, and frm suits it, as far as decode can tell.
  bool may_decode(const isa::Instruction& instruction) const;

  std::uint8_t privilege = isa::kMachine;
  /// That of loads and stores.
  std::uint8_t data_privilege = isa::kMachine;
  /// The Slot::cause that decode gives the next instruction.
  std::uint8_t interrupt = Slot::kNoTrap;
  /// An enabled interrupt is pending, which ends a `wfi`.
  bool wakes = false;
  bool translates_fetches = false;
  bool translates_data = false;
  /// The PMP has a say.
  bool protects_fetches = false;
  bool protects_data = false;
  bool icache_on = true;
  bool dcache_on = true;
  bool user_pages_allowed = false;
  bool executable_is_readable = false;
  bool fpu_on = false;
  isa::Rounding rounding = isa::Rounding::kNearestEven;
  bool allows_sret = true;
  bool allows_wfi = true;
  bool allows_sfence = true;
};

/// What the hardware counts: mcycle, minstret and mhpmcounter3 to 16, by the low bits of their numbers.
using HardwareCounts = std::array<std::uint64_t, 17>;

/// csr_regfile, without the debug mode that nothing here can enter. A change shows at once, so the caller makes it at
/// the end of the cycle.
class CsrFile {
 public:
  explicit CsrFile(unsigned hart) : hart_(hart) {}

  const Mode& mode() const { return mode_; }
  const Pmp& pmp() const { return pmp_; }
  std::uint16_t asid() const { return static_cast<std::uint16_t>(satp_ >> kPageNumberBits); }
  Address root_table() const { return satp_ % (1ULL << kPageNumberBits) << 12; }
  bool timer_interrupt_enabled() const;

  /// The machine's lines pass a register, and the supervisor's does not.
  void latch(const InterruptPins& pins);
  void set_supervisor_line(bool high);

  /// For an instruction of the FPU, or a load into its registers. Most change nothing.
  bool is_changed_by_float(unsigned flags) const {
    return (flags & ~float_flags_) != 0 || float_state_ != FloatState::kDirty;
  }
  void commit_float(unsigned flags) {
    float_flags_ |= flags;
    float_state_ = FloatState::kDirty;
  }

  /// What a CSR instruction reads; none if it is illegal.
  std::optional<std::uint64_t> read(const isa::Instruction& instruction, const HardwareCounts& counts) const;
  /// `counts` are those of the next cycle.
  void write(const isa::Instruction& instruction, std::uint64_t operand, std::uint64_t old,
             const HardwareCounts& counts);
  static bool write_flushes(unsigned number);
  /// These two ask for no privilege. The second sets no counter and no PMP address.
  std::optional<std::uint64_t> value_of(unsigned number, const HardwareCounts& counts) const;
  void set(unsigned number, std::uint64_t value);

  /// The CSRs' part of a state. `counts` are those of the next cycle.
  void save(CoreState& state, const HardwareCounts& counts) const;
  void restore(const CoreState& state, const HardwareCounts& counts);

  /// These two pairs say where the core goes, and then go there.
  Address trap_vector(std::uint8_t cause) const;
  void trap(Address pc, std::uint8_t cause, std::uint64_t value);
  Address return_address(isa::Op op) const { return op == isa::Op::kMret ? machine_.epc : supervisor_.epc; }
  void trap_return(isa::Op op);

  static std::uint64_t mcause_of(std::uint8_t cause);

 private:
  static constexpr unsigned kPageNumberBits = 44;

  using TrapRegisters = CoreState::TrapRegisters;

  /// mstatus.FS.
  enum class FloatState : std::uint8_t { kOff, kInitial, kClean, kDirty };

  bool accessible(unsigned number) const;
  bool delegates(std::uint8_t cause) const;
  std::uint8_t pending_interrupt() const;
  void update_mode();

  unsigned hart_;
  Mode mode_;
  Pmp pmp_;
  /// Without FS and SD.
  std::uint64_t status_ = 0;
  FloatState float_state_ = FloatState::kOff;
  std::uint8_t float_flags_ = 0;
  TrapRegisters machine_{.vector = 0x1'0040};  // In the boot ROM's range, as on the board.
  TrapRegisters supervisor_;
  std::uint64_t exception_delegation_ = 0;
  std::uint64_t interrupt_delegation_ = 0;
  std::uint64_t enabled_ = 0;
  std::uint64_t pending_ = 0;
  bool supervisor_line_ = false;
  std::uint64_t satp_ = 0;
  /// What writes have added to the counts.
  HardwareCounts offsets_{};
};

}  // namespace vp::cva6
