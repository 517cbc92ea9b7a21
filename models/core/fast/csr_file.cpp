#include "models/core/fast/csr_file.h"

#include <array>
#include <utility>

#include "models/isa/csr_numbers.h"
#include "models/isa/execute.h"

namespace vp::cva6 {
namespace {

using isa::Op;
using enum isa::csr::Number;

// clang-format off
enum CacheControl : unsigned { kIcache = 0x700, kDcache = 0x701 };

enum Status : std::uint64_t {
  kStatusUie = 1 << 0, kStatusSie = 1 << 1, kStatusMie = 1 << 3, kStatusUpie = 1 << 4, kStatusSpie = 1 << 5,
  kStatusMpie = 1 << 7, kStatusSpp = 1 << 8, kStatusMpp = 3 << 11, kStatusFsXs = 0xF << 13, kStatusMprv = 1 << 17,
  kStatusSum = 1 << 18, kStatusMxr = 1 << 19, kStatusTvm = 1 << 20, kStatusTw = 1 << 21, kStatusTsr = 1 << 22,
  kStatusXlens = 0xFULL << 32, kStatusSd = 1ULL << 63,
};

enum Interrupt : unsigned { kSoftwareS = 1, kSoftwareM = 3, kTimerS = 5, kTimerM = 7, kExternalS = 9, kExternalM = 11 };
// clang-format on

constexpr unsigned kMppShift = 11;
constexpr unsigned kFsShift = 13;
constexpr unsigned kFrmShift = 5;
constexpr std::uint64_t kUserIs64 = 2ULL << 32;
constexpr std::uint64_t kSupervisorIs64 = 2ULL << 34;
constexpr std::uint64_t kSupervisorStatus = kStatusSie | kStatusSpie | kStatusSpp | kStatusSum | kStatusMxr;
constexpr std::uint64_t kSupervisorInterrupts = 1 << kSoftwareS | 1 << kTimerS | 1 << kExternalS;
constexpr std::uint64_t kMachineInterrupts = kSupervisorInterrupts << 2;
constexpr std::uint64_t kDelegable = 1 | 1 << isa::kBreakpoint | 1 << isa::kEnvironmentCall |
                                     1 << isa::kFetchPageFault | 1 << isa::kLoadPageFault | 1 << isa::kStorePageFault;
constexpr std::uint64_t kRv64Imafdcsu = 0x8000'0000'0014'112D;
constexpr std::uint64_t kArchitectureId = 3;
constexpr unsigned kSv39 = 8;
constexpr unsigned kCounters = 32;

/// The CSRs that can be saved by reading and restored by writing.
constexpr std::array<std::pair<unsigned, std::uint64_t CoreState::*>, 9> kPlainState = {{
    {kMstatus, &CoreState::mstatus},
    {kMedeleg, &CoreState::medeleg},
    {kMideleg, &CoreState::mideleg},
    {kMie, &CoreState::mie},
    {kSatp, &CoreState::satp},
    {kFcsr, &CoreState::fcsr},
    {kIcache, &CoreState::icache_on},
    {kDcache, &CoreState::dcache_on},
    {kPmpcfg0, &CoreState::pmpcfg0},
}};

void merge(std::uint64_t& target, std::uint64_t mask, std::uint64_t value) {
  target = (target & ~mask) | (value & mask);
}
void copy_bit(std::uint64_t& word, std::uint64_t from, std::uint64_t to) {
  merge(word, to, (word & from) != 0 ? to : 0);
}
bool is_float_csr(unsigned number) { return number >= kFflags && number <= kFcsr; }
unsigned privilege_of(unsigned number) { return isa::field(number, 9, 8); }

}  // namespace

bool CsrFile::timer_interrupt_enabled() const { return (enabled_ >> kTimerM & 1) != 0; }

void CsrFile::latch(const InterruptPins& pins) {
  merge(pending_, kMachineInterrupts,
        (pins.external & 1U) << kExternalM | pins.software << kSoftwareM | pins.timer << kTimerM);
  update_mode();
}

void CsrFile::set_supervisor_line(bool high) {
  supervisor_line_ = high;
  update_mode();
}

bool Mode::may_decode(const isa::Instruction& instruction) const {
  if (instruction.has_rounding()) return rounding_of(instruction) <= isa::Rounding::kNearestAway;
  const Op op = instruction.op;
  if (op == Op::kMret) return privilege > isa::kSupervisor;
  if (op == Op::kSret) return allows_sret;
  if (op == Op::kWfi) return allows_wfi;
  return op != Op::kSfenceVma || allows_sfence;
}

bool CsrFile::accessible(unsigned number) const {
  if (number - kCycle < kCounters) {
    const std::uint64_t enables =
        machine_.counter_enable | (mode_.privilege == isa::kUser ? supervisor_.counter_enable : 0);
    return mode_.privilege > isa::kSupervisor || (enables >> (number - kCycle) & 1) != 0;
  }
  if (is_float_csr(number)) return mode_.fpu_on;
  if (number == kSatp && mode_.privilege == isa::kSupervisor && (status_ & kStatusTvm) != 0) return false;
  return (mode_.privilege & privilege_of(number)) == privilege_of(number);
}

std::optional<std::uint64_t> CsrFile::read(const isa::Instruction& instruction, const HardwareCounts& counts) const {
  const unsigned number = instruction.imm;
  if (!accessible(number) || (instruction.op != Op::kCsrRead && number >= kCycle)) return std::nullopt;
  return value_of(number, counts);
}

std::optional<std::uint64_t> CsrFile::value_of(unsigned number, const HardwareCounts& counts) const {
  const std::uint64_t line = supervisor_line_ ? 1 << kExternalS : 0;
  if (number == kMip) return pending_ | line;
  if (number == kSip) return (pending_ | line) & interrupt_delegation_;
  if (number == kCycle || number == kInstret || (number - kMcycle < kCounters && number != kMcycle + 1)) {
    const unsigned index = number % kCounters;
    return index < counts.size() ? counts[index] + offsets_[index] : 0;
  }
  if (number - kPmpaddr0 < 16) return pmp_.address(number - kPmpaddr0);
  if (number - kTselect < 4) return 0;
  const TrapRegisters& own = privilege_of(number) == isa::kMachine ? machine_ : supervisor_;
  const std::uint64_t float_status = static_cast<unsigned>(float_state_) << kFsShift |
                                     (float_state_ == FloatState::kDirty ? std::uint64_t{kStatusSd} : 0);
  // clang-format off
  switch (number) {
    case kFflags: return float_flags_;
    case kFrm: return static_cast<unsigned>(mode_.rounding);
    case kFcsr: return static_cast<unsigned>(mode_.rounding) << kFrmShift | float_flags_;
    case kSstatus: return (status_ & kSupervisorStatus) | float_status | kUserIs64;
    case kMstatus: return status_ | float_status | kUserIs64 | kSupervisorIs64;
    case kSie: return enabled_ & interrupt_delegation_;
    case kMie: return enabled_;
    case kStvec: case kMtvec: return own.vector;
    case kScounteren: case kMcounteren: return own.counter_enable;
    case kSscratch: case kMscratch: return own.scratch;
    case kSepc: case kMepc: return own.epc;
    case kScause: case kMcause: return own.cause;
    case kStval: case kMtval: return own.value;
    case kSatp: return satp_;
    case kMisa: return kRv64Imafdcsu;
    case kMedeleg: return exception_delegation_;
    case kMideleg: return interrupt_delegation_;
    case kPmpcfg0: return pmp_.configs();
    case kIcache: return mode_.icache_on ? 1 : 0;
    case kDcache: return mode_.dcache_on ? 1 : 0;
    case kMarchid: return kArchitectureId;
    case kMhartid: return hart_;
    case kPmpcfg2: case kMvendorid: case kMimpid: return 0;
    default: return std::nullopt;
  }
  // clang-format on
}

bool CsrFile::write_flushes(unsigned number) {
  return number == kSstatus || number == kMstatus || number == kSatp || is_float_csr(number);
}

void CsrFile::write(const isa::Instruction& instruction, std::uint64_t operand, std::uint64_t old,
                    const HardwareCounts& counts) {
  const unsigned number = instruction.imm;
  // The supervisor's line shows in a read, but is not written back.
  const std::uint64_t value = isa::csr_written(instruction.op, number == kMip ? pending_ : old, operand);
  if (number - kMcycle < counts.size()) offsets_[number - kMcycle] = value - counts[number - kMcycle];
  if (number - kPmpaddr0 < 16) pmp_.set_address(number - kPmpaddr0, value);
  if (is_float_csr(number)) float_state_ = FloatState::kDirty;
  set(number, value);
}

void CsrFile::set(unsigned number, std::uint64_t value) {
  TrapRegisters& own = privilege_of(number) == isa::kMachine ? machine_ : supervisor_;
  if (number == kSstatus || number == kMstatus) float_state_ = static_cast<FloatState>(value >> kFsShift & 3);
  if (number == kFcsr) mode_.rounding = static_cast<isa::Rounding>(value >> kFrmShift & 7);
  // clang-format off
  switch (number) {
    case kFflags: case kFcsr: float_flags_ = value % (1U << kFrmShift); break;
    case kFrm: mode_.rounding = static_cast<isa::Rounding>(value & 7); break;
    case kSstatus: merge(status_, kSupervisorStatus, value); break;
    case kMstatus: status_ = value & ~(kStatusUie | kStatusUpie | kStatusFsXs | kStatusXlens | kStatusSd); break;
    case kSie: merge(enabled_, interrupt_delegation_, value); break;
    case kMie: enabled_ = value & (kSupervisorInterrupts | kMachineInterrupts); break;
    case kSip: merge(pending_, interrupt_delegation_ & 1 << kSoftwareS, value); break;
    case kMip: merge(pending_, kSupervisorInterrupts, value); break;
    case kStvec: own.vector = value & ~2ULL; break;
    case kMtvec: own.vector = value & ((value & 1) != 0 ? ~0xFEULL : ~2ULL); break;
    case kScounteren: case kMcounteren: own.counter_enable = static_cast<std::uint32_t>(value); break;
    case kSscratch: case kMscratch: own.scratch = value; break;
    case kSepc: case kMepc: own.epc = value & ~1ULL; break;
    case kScause: case kMcause: own.cause = value; break;
    case kStval: case kMtval: own.value = value; break;
    case kSatp: satp_ = value >> 60 == 0 || value >> 60 == kSv39 ? value : satp_; break;
    case kMedeleg: exception_delegation_ = value & kDelegable; break;
    case kMideleg: interrupt_delegation_ = value & kSupervisorInterrupts; break;
    case kPmpcfg0: pmp_.set_configs(value); break;
    case kIcache: mode_.icache_on = (value & 1) != 0; break;
    case kDcache: mode_.dcache_on = (value & 1) != 0; break;
    default: break;
  }
  // clang-format on
  update_mode();
}

void CsrFile::save(CoreState& state, const HardwareCounts& counts) const {
  for (const auto& [number, member] : kPlainState) state.*member = *value_of(number, counts);
  state.privilege = mode_.privilege;
  state.machine = machine_;
  state.supervisor = supervisor_;
  state.mip = pending_ & CoreState::kSoftwarePending;
  for (unsigned entry = 0; entry < state.pmp_addresses.size(); ++entry)
    state.pmp_addresses[entry] = pmp_.written_address(entry);
  for (unsigned index = 0; index < counts.size(); ++index) state.counters[index] = counts[index] + offsets_[index];
}

void CsrFile::restore(const CoreState& state, const HardwareCounts& counts) {
  mode_.privilege = state.privilege;
  machine_ = state.machine;
  supervisor_ = state.supervisor;
  pending_ = state.mip;
  for (unsigned index = 0; index < counts.size(); ++index) offsets_[index] = state.counters[index] - counts[index];
  // Before the entries are locked.
  for (unsigned entry = 0; entry < state.pmp_addresses.size(); ++entry)
    pmp_.set_address(entry, state.pmp_addresses[entry]);
  for (const auto& [number, member] : kPlainState) set(number, state.*member);
}

std::uint64_t CsrFile::mcause_of(std::uint8_t cause) {
  return (cause & Slot::kInterrupt) != 0 ? 1ULL << 63 | cause % Slot::kInterrupt : cause;
}

bool CsrFile::delegates(std::uint8_t cause) const {
  const std::uint64_t mask = (cause & Slot::kInterrupt) != 0 ? interrupt_delegation_ : exception_delegation_;
  return mode_.privilege != isa::kMachine && (mask >> cause % Slot::kInterrupt & 1) != 0;
}

Address CsrFile::trap_vector(std::uint8_t cause) const {
  const std::uint64_t vector = (delegates(cause) ? supervisor_ : machine_).vector;
  if ((vector & 1) == 0 || (cause & Slot::kInterrupt) == 0) return vector & ~3ULL;
  return (vector & ~0xFFULL) | cause % Slot::kInterrupt << 2;
}

void CsrFile::trap(Address pc, std::uint8_t cause, std::uint64_t value) {
  const bool to_supervisor = delegates(cause);
  TrapRegisters& own = to_supervisor ? supervisor_ : machine_;
  own.epc = pc;
  own.cause = mcause_of(cause);
  own.value = value;
  if (to_supervisor) {
    copy_bit(status_, kStatusSie, kStatusSpie);
    merge(status_, kStatusSie | kStatusSpp, mode_.privilege % 2 * kStatusSpp);
  } else {
    copy_bit(status_, kStatusMie, kStatusMpie);
    merge(status_, kStatusMie | kStatusMpp, mode_.privilege << kMppShift);
  }
  mode_.privilege = to_supervisor ? isa::kSupervisor : isa::kMachine;
  update_mode();
}

void CsrFile::trap_return(Op op) {
  if (op == Op::kMret) {
    mode_.privilege = (status_ & kStatusMpp) >> kMppShift;
    copy_bit(status_, kStatusMpie, kStatusMie);
    merge(status_, kStatusMpp | kStatusMpie, kStatusMpie);
  } else {
    mode_.privilege = (status_ & kStatusSpp) != 0 ? isa::kSupervisor : isa::kUser;
    copy_bit(status_, kStatusSpie, kStatusSie);
    merge(status_, kStatusSpp | kStatusSpie, kStatusSpie);
  }
  update_mode();
}

// Only the highest that is pending and enabled is looked at, even if this mode cannot take it.
std::uint8_t CsrFile::pending_interrupt() const {
  if (mode_.privilege == isa::kMachine && (status_ & kStatusMie) == 0) return Slot::kNoTrap;
  const std::uint64_t wanted = (pending_ | (supervisor_line_ ? 1 << kExternalS : 0)) & enabled_;
  for (const unsigned number : {kExternalM, kSoftwareM, kTimerM, kExternalS, kSoftwareS, kTimerS}) {
    if ((wanted >> number & 1) == 0) continue;
    const bool supervisor_takes =
        mode_.privilege == isa::kUser || (mode_.privilege == isa::kSupervisor && (status_ & kStatusSie) != 0);
    return (interrupt_delegation_ >> number & 1) == 0 || supervisor_takes ? Slot::kInterrupt | number : Slot::kNoTrap;
  }
  return Slot::kNoTrap;
}

void CsrFile::update_mode() {
  const auto unless = [this](std::uint64_t trap_bit) {
    return mode_.privilege != isa::kUser && (mode_.privilege != isa::kSupervisor || (status_ & trap_bit) == 0);
  };
  const bool sv39 = satp_ >> 60 == kSv39;
  mode_.data_privilege = (status_ & kStatusMprv) != 0 ? (status_ & kStatusMpp) >> kMppShift : mode_.privilege;
  mode_.interrupt = pending_interrupt();
  mode_.wakes = (pending_ & enabled_) != 0 || supervisor_line_;
  mode_.translates_fetches = sv39 && mode_.privilege != isa::kMachine;
  mode_.translates_data = mode_.translates_fetches || (sv39 && mode_.data_privilege != isa::kMachine);
  mode_.protects_fetches = mode_.privilege != isa::kMachine || pmp_.any_locked();
  mode_.protects_data = mode_.data_privilege != isa::kMachine || pmp_.any_locked();
  mode_.user_pages_allowed = (status_ & kStatusSum) != 0;
  mode_.executable_is_readable = (status_ & kStatusMxr) != 0;
  mode_.fpu_on = float_state_ != FloatState::kOff;
  mode_.allows_sret = unless(kStatusTsr);
  mode_.allows_wfi = unless(kStatusTw);
  mode_.allows_sfence = unless(kStatusTvm) && mode_.privilege % 2 == 1;
}

}  // namespace vp::cva6
