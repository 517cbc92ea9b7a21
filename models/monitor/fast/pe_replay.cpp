#include "models/monitor/fast/pe_replay.h"

#include "models/isa/csr_numbers.h"
#include "models/isa/execute.h"

namespace vp {

bool PeReplay::find_node() {
  if (!trace_.can_wait() || !pe_.csrs().is_plain()) return false;
  node_ = &graph_.enter();
  return true;
}

void PeReplay::begin(Cycle cycle) {
  now_ = cycle;
  commit_ = trace_.room();
  read_ = 0;
  first_node_ = node_;
  first_data_ = pe_.data();
  stores_ = 0;
}

void PeReplay::pin_read() {
  const PeInstruction& instruction = node_->control.instruction;
  if (instruction.op != isa::Op::kCounterRead) return;
  pinned_cycle_ = now_;
  pinned_value_ = bank_.value_or_zero(pe_.registers()[instruction.rs1] + pe_.registers()[instruction.rs2]);
}

void PeReplay::undo() {
  while (stores_ != 0) {
    const OldWord& old = old_words_[--stores_];
    *old.word = old.value;
  }
  pe_.set_data(first_data_);
  node_ = first_node_;
}

bool PeReplay::run(Cycle end, CounterMask readable, SpinFinder* finder) {
  return finder != nullptr && finder->is_recording() ? run<true>(end, readable, finder)
                                                     : run<false>(end, readable, finder);
}

template <bool Records>
bool PeReplay::run(Cycle end, CounterMask readable, SpinFinder* finder) {
  using enum isa::Op;
  Pe::Registers& x = pe_.registers();
  PeGraph::Node* node = node_;
  TimedPeCommit* commit = commit_;
  Cycle now = now_;
  PeCsrs::Increments counts{};
  const PeGraph::Edge* edge = nullptr;
  bool went_back = false;

  // An instruction has no effect until the first of these has agreed.
  const auto fits = [&](std::uint32_t outcome) {
    edge = &graph_.edge(*node, outcome);
    return now + edge->cycles <= end;
  };
  const auto retire = [&](std::uint32_t result, std::uint32_t address = 0, std::uint32_t stored = 0) {
    const PeInstruction& instruction = node->control.instruction;
    if (Records) finder->on_retired({instruction, node->control.pc, x[instruction.rs1], x[instruction.rs2], result});
    x[instruction.rd] = result;
    x[0] = 0;
    commit++->fill(node->commit, x[instruction.rd], address, stored, now + edge->retires_in);
    now += edge->cycles;
    counts += edge->counts;
    node = edge->next;
    return true;
  };
  const auto compute = [&](std::uint32_t result, std::uint32_t outcome = 0, std::uint32_t address = 0) {
    if (node->control.instruction.rd == isa::kSp && result < trace_.stack_limit()) return false;
    return fits(outcome) && retire(result, address);
  };

  const auto execute = [&] {
    const PeInstruction& instruction = node->control.instruction;
    const std::uint32_t pc = node->control.pc;
    const std::uint32_t a = x[instruction.rs1];
    const std::uint32_t b = x[instruction.rs2];
    const std::uint32_t address = a + instruction.imm;
    const auto is_in_one_word = [&] { return dspm_.contains(address) && address % 4 + instruction.bytes <= 4; };
    switch (instruction.op) {
      case kAdd:  // The commonest, without alu()'s own switch.
        return compute(address + b);
      case kSub:
      case kSlt:
      case kSltu:
      case kXor:
      case kOr:
      case kAnd:
      case kSll:
      case kSrl:
      case kSra:
      case kAuipc:
        return compute(isa::alu(instruction, pc, a, b));
      case kMul:
      case kMulh:
      case kMulhsu:
      case kMulhu:
        return compute(isa::multiply(instruction.op, a, b));
      case kDiv:
      case kDivu:
      case kRem:
      case kRemu:
        return compute(isa::divide(instruction.op, a, b), b == 0 ? 1 : 0);
      case kBeq:
      case kBne:
      case kBlt:
      case kBge:
      case kBltu:
      case kBgeu:
        if (!isa::is_taken(instruction.op, a, b)) return fits(0) && retire(0);
        if (!fits(1)) return false;
        went_back = isa::target_of(instruction, pc, a) <= pc;
        return retire(1) && !went_back;
      case kJal:
      case kJalr: {
        const std::uint32_t target = isa::target_of(instruction, pc, a);
        if (!compute(pc + instruction.length(), target)) return false;
        went_back = target <= pc;
        return !went_back;
      }
      case kLoad:
      case kLoadUnsigned:
        return is_in_one_word() &&
               compute(isa::loaded(instruction, dspm_.read(address) >> 8 * (address % 4)), 0, address);
      case kStore: {
        if (!is_in_one_word() || !fits(0)) return false;
        std::uint32_t& word = dspm_.word(address);
        old_words_[stores_++] = {&word, word};
        const std::uint32_t lanes = ~0U >> (32 - 8 * instruction.bytes) << 8 * (address % 4);
        word = (word & ~lanes) | (b << 8 * (address % 4) & lanes);
        return retire(0, address, b);
      }
      case kCsrRead:
        return instruction.imm == isa::csr::kMcycle && compute(pe_.counters()[PeCsrs::kCycle] + (now - now_));
      case kCounterRead:
        if (now == pinned_cycle_) return compute(pinned_value_);
        if ((counter_bit(a + b) & ~readable) != 0) return false;
        read_ |= counter_bit(a + b);
        return compute(bank_.value_or_zero(a + b));
      default:
        return false;
    }
  };
  while (execute()) {
  }

  pe_.count(counts);
  node_ = node;
  commit_ = commit;
  now_ = now;
  return went_back;
}

}  // namespace vp
