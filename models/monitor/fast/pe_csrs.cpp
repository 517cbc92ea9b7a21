#include "models/monitor/fast/pe_csrs.h"

#include "models/isa/csr_numbers.h"

namespace vp {
namespace {

using enum isa::csr::Number;
enum IbexCsr : unsigned { kCpuctrlsts = 0x7C0, kSecureseed = 0x7C1, kFirstReadOnly = 0xC00 };

constexpr std::uint32_t kStatusMie = 1U << 3;
constexpr std::uint32_t kStatusMpie = 1U << 7;
constexpr std::uint32_t kStatusMpp = 3U << 11;
constexpr std::uint32_t kStatusMprv = 1U << 17;
constexpr std::uint32_t kStatusTw = 1U << 21;
constexpr std::uint32_t kExceptionSeen = 1U << 6;
constexpr std::uint32_t kDoubleFaultSeen = 1U << 7;

constexpr std::uint32_t kIsaRv32Imcu = 0x40101104;
constexpr std::uint32_t kIbexArchitectureId = 22;
constexpr std::uint32_t kInterruptEnables = 0x7FFF0888;
constexpr std::uint32_t kInhibitable = (1U << PeCsrs::kNumCounters) - 1 - 2;
constexpr std::uint64_t kEventCounterMask = (std::uint64_t{1} << 40) - 1;
constexpr std::uint32_t kVectorMask = ~0xFFU;
constexpr std::uint32_t kVectored = 1;
constexpr unsigned kCsrsPerGroup = 32;

// Ibex keeps five bits, and whether the cause is an external interrupt or an internal one.
std::uint32_t legal_cause(std::uint32_t value) {
  constexpr std::uint32_t kCode = 0x1F;
  return value >> 30 == 3 ? value | ~kCode : value & (1U << 31 | kCode);
}

}  // namespace

std::optional<std::uint32_t> PeCsrs::read(unsigned number, bool writes) const {
  if (privilege_ != kMachineMode || (writes && number >= kFirstReadOnly)) return std::nullopt;
  return value_of(number);
}

std::optional<std::uint32_t> PeCsrs::value_of(unsigned number) const {
  const unsigned index = number % kCsrsPerGroup;
  const unsigned group = number - index;
  if ((group == kMcycle || group == kMcycleh) && index != 1) {
    if (index >= kNumCounters) return 0;
    const std::uint64_t counter = index > kRetired ? counters_[index] & kEventCounterMask : counters_[index];
    return static_cast<std::uint32_t>(group == kMcycleh ? counter >> 32 : counter);
  }
  if (group == kMcountinhibit && index >= kDataWait) return index < kNumCounters ? 1U << (index - kDataWait) : 0;
  // clang-format off
  switch (number) {
    case kMstatus: return mstatus_;
    case kMisa: return kIsaRv32Imcu;
    case kMie: return mie_;
    case kMtvec: return trap_vector_ | kVectored;
    case kMcountinhibit: return inhibited_;
    case kMscratch: return mscratch_;
    case kMepc: return mepc_;
    case kMcause: return mcause_;
    case kMtval: return mtval_;
    case kCpuctrlsts: return cpuctrlsts_;
    case kMarchid: return kIbexArchitectureId;
    case kMhartid: return 1;
    case kMcounteren: case kMenvcfg: case kMstatush: case kMenvcfgh: case kMip: case kSecureseed: case kMvendorid:
    case kMimpid: case kMconfigptr: return 0;
    default: return std::nullopt;
  }
  // clang-format on
}

std::uint64_t PeCsrs::step_of(unsigned index) const {
  return (index == kCycle || index == kRetired) && (inhibited_ >> index & 1) == 0 ? 1 : 0;
}

// A write wins over the count of its cycle.
void PeCsrs::write_counter(unsigned index, bool high, std::uint32_t value) {
  if (index >= kNumCounters) return;
  std::uint64_t& counter = counters_[index];
  counter = high ? std::uint64_t{value} << 32 | static_cast<std::uint32_t>(counter) : counter >> 32 << 32 | value;
  counter -= step_of(index);
}

void PeCsrs::write(unsigned number, std::uint32_t value) {
  const unsigned group = number - number % kCsrsPerGroup;
  if (group == kMcycle || group == kMcycleh) return write_counter(number - group, group == kMcycleh, value);
  switch (number) {
    case kMstatus:
      mstatus_ = value & (kStatusMie | kStatusMpie | kStatusMprv | kStatusTw);
      if ((value & kStatusMpp) == kStatusMpp) mstatus_ |= kStatusMpp;
      break;
    case kMcountinhibit:
      // This cycle still counts by the old bits.
      for (const Event event : {kCycle, kRetired}) counters_[event] += step_of(event);
      inhibited_ = value & kInhibitable;
      for (const Event event : {kCycle, kRetired}) counters_[event] -= step_of(event);
      break;
      // clang-format off
    case kMie: mie_ = value & kInterruptEnables; break;
    case kMtvec: trap_vector_ = value & kVectorMask; break;
    case kMscratch: mscratch_ = value; break;
    case kMepc: mepc_ = value & ~1U; break;
    case kMcause: mcause_ = legal_cause(value); break;
    case kMtval: mtval_ = value; break;
    case kCpuctrlsts: cpuctrlsts_ = value & (kExceptionSeen | kDoubleFaultSeen); break;
    default: break;
      // clang-format on
  }
}

bool PeCsrs::flushes(unsigned number) { return number == kMstatus || number == kMie; }

bool PeCsrs::forbids_wfi() const { return privilege_ != kMachineMode && (mstatus_ & kStatusTw) != 0; }

void PeCsrs::boot(std::uint32_t address) {
  trap_vector_ = address;
  privilege_ = kMachineMode;
}

std::uint32_t PeCsrs::enter_trap(const PeTrap& trap) {
  const std::uint32_t saved =
      ((mstatus_ & kStatusMie) != 0 ? kStatusMpie : 0) | (privilege_ == kMachineMode ? kStatusMpp : 0);
  mstatus_ = (mstatus_ & (kStatusMprv | kStatusTw)) | saved;
  privilege_ = kMachineMode;
  mepc_ = trap.pc;
  mcause_ = trap.cause;
  mtval_ = trap.tval;
  cpuctrlsts_ |= (cpuctrlsts_ & kExceptionSeen) != 0 ? kDoubleFaultSeen : kExceptionSeen;
  return trap_vector_;
}

std::uint32_t PeCsrs::leave_trap() {
  const bool stays = (mstatus_ & kStatusMpp) != 0;
  privilege_ = stays ? kMachineMode : 0;
  const std::uint32_t enable = (mstatus_ & kStatusMpie) != 0 ? kStatusMie : 0;
  mstatus_ = (mstatus_ & (stays ? kStatusTw | kStatusMprv : kStatusTw)) | enable | kStatusMpie;
  cpuctrlsts_ &= ~kExceptionSeen;
  return mepc_;
}

void PeCsrs::save(ApmuState& state) const {
  state.privilege = privilege_;
  for (unsigned index = 0; index < state.csrs.size(); ++index) state.csrs[index] = *value_of(ApmuState::kCsrs[index]);
  state.counters = counters_;
  for (unsigned index = kRetired + 1; index < kNumCounters; ++index) state.counters[index] &= kEventCounterMask;
}

void PeCsrs::restore(const ApmuState& state) {
  privilege_ = state.privilege;
  for (unsigned index = 0; index < state.csrs.size(); ++index) write(ApmuState::kCsrs[index], state.csrs[index]);
  counters_ = state.counters;
}

}  // namespace vp
