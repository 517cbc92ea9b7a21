#include "tests/platform/twin/handlers.h"

#include "firmware/sdk/include/vp/regs.h"

namespace vp::test {
namespace {

constexpr unsigned kMachineSoftware = 3;
constexpr unsigned kMachineTimer = 7;
constexpr unsigned kMachineExternal = 11;

/// Adds the hart's number, shifted, to `base` in kScratch.
void point_at_own(Assembler& code, Address base, unsigned shift) {
  code.csr(kCsrSet, kScratch, kMhartid, 0);
  code.op_imm(kShiftLeft, kScratch, kScratch, shift);
  code.constant(kOtherScratch, base);
  code.op(kAdd, kScratch, kScratch, kOtherScratch);
}

template <typename Emit>
void on_cause(Assembler& code, unsigned cause, Word trap_return, const Emit& emit) {
  code.constant(kOtherScratch, cause);
  code.branch_over(kUnequal, kScratch, kOtherScratch, [&] {
    emit();
    code.emit(trap_return);
  });
}

void serve_devices(Assembler& code, unsigned timer_period) {
  on_cause(code, kMachineTimer, kMret, [&] {
    emit_timer_start(code, timer_period);
    code.csr(kCsrWrite, 0, kMip, kOtherScratch);  // The time's bits raise and clear the supervisor's interrupts.
  });
  on_cause(code, kMachineSoftware, kMret, [&] {
    point_at_own(code, VP_CLINT_BASE + VP_CLINT_MSIP, 2);
    code.store(kFullWord, 0, kScratch);
  });
  on_cause(code, kMachineExternal, kMret, [&] {
    code.constant(kScratch, VP_UART_BASE);
    code.store(kFullWord, 0, kScratch, VP_UART_IER);
    point_at_own(code, VP_PLIC_BASE + VP_PLIC_CLAIM, std::countr_zero(2U * VP_PLIC_CONTEXT_STRIDE));
    code.load(kFullWord, kOtherScratch, kScratch);
    code.store(kFullWord, kOtherScratch, kScratch);
  });
}

Address emit_handler(Assembler& code, bool machine, unsigned timer_period) {
  constexpr unsigned kVectors = 16;
  const Word trap_return = machine ? kMret : kSret;
  const Csr epc = machine ? kMepc : kSepc;
  code.align(256);
  const Address vector = code.here();
  for (unsigned entry = 0; entry < kVectors; ++entry) code.jump(0, vector + Address{4} * kVectors);

  code.csr(kCsrSet, kScratch, machine ? kMcause : kScause, 0);
  code.branch_over(kLess, kScratch, 0, [&] {
    code.branch_over(kNotLess, kRounds, 0, [&] { machine ? code.jump_register(0, kResume) : code.emit(kEcall); });
    for (const unsigned cause : {isa::kFetchAccessFault, isa::kFetchPageFault}) {
      on_cause(code, cause, trap_return, [&] { code.csr(kCsrWrite, 0, epc, kResume); });
    }
    code.csr(kCsrSet, kOtherScratch, machine ? kMtval : kStval, 0);
    code.csr(kCsrSet, kScratch, epc, 0);
    code.op_imm(kAdd, kScratch, kScratch, 4);
    code.csr(kCsrWrite, 0, epc, kScratch);
    code.emit(trap_return);
  });

  code.op_imm(kAnd, kScratch, kScratch, kVectors - 1);
  if (machine) serve_devices(code, timer_period);
  code.constant(kOtherScratch, 1);
  code.op(kShiftLeft, kScratch, kOtherScratch, kScratch);
  code.csr(kCsrClear, 0, machine ? kMie : kSie, kScratch);
  code.emit(trap_return);
  return vector;
}

}  // namespace

void emit_timer_start(Assembler& code, unsigned timer_period) {
  point_at_own(code, VP_CLINT_BASE + VP_CLINT_MTIMECMP, 3);
  code.constant(kOtherScratch, VP_CLINT_BASE + VP_CLINT_MTIME);
  code.load(kDoubleWord, kOtherScratch, kOtherScratch);
  code.op_imm(kAdd, kOtherScratch, kOtherScratch, timer_period);
  code.store(kDoubleWord, kOtherScratch, kScratch);
}

Vectors emit_handlers(Assembler& code, unsigned timer_period) {
  return {emit_handler(code, true, timer_period), emit_handler(code, false, timer_period)};
}

}  // namespace vp::test
