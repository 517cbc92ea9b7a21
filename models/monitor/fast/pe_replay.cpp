#include "models/monitor/fast/pe_replay.h"

#include "models/isa/csr_numbers.h"
#include "models/isa/execute.h"

namespace vp {

bool PeReplay::find_node() {
  if (!trace_.can_wait() || !pe_.csrs().is_plain()) return false;
  node_ = &graph_.enter();
  return true;
}

void PeReplay::begin(Cycle cycle, CounterMask readable) {
  readable_ = readable;
  now_ = cycle;
  commit_ = trace_.room();
  read_ = 0;
  first_node_ = node_;
  first_data_ = pe_.data();
  old_words_end_ = old_words_.data();
}

void PeReplay::pin_read() {
  const PeInstruction& instruction = node_->control.instruction;
  if (instruction.op != isa::Op::kCounterRead) return;
  pinned_cycle_ = now_;
  pinned_value_ = bank_.value_or_zero(pe_.registers()[instruction.rs1] + pe_.registers()[instruction.rs2]);
}

void PeReplay::undo() {
  while (old_words_end_ != old_words_.data()) {
    const OldWord& old = *--old_words_end_;
    *old.word = old.value;
  }
  pe_.set_data(first_data_);
  node_ = first_node_;
}

/// False if the instruction is left to the stepper. Nothing changes, but that a counter counts as read.
[[gnu::always_inline]] inline bool PeReplay::evaluate(const PeGraph::Node& node, Cycle now, Work& work) {
  using enum isa::Op;
  const PeInstruction& instruction = node.control.instruction;
  const std::uint32_t a = pe_.registers()[instruction.rs1];
  const std::uint32_t b = pe_.registers()[instruction.rs2];
  const std::uint32_t sum = a + instruction.imm;
  // clang-format off
  switch (instruction.op) {
    case kAdd:  // The commonest, without the switch in alu().
      work.result = sum + b;
      return true;
    case kSub: case kSlt: case kSltu: case kXor: case kOr: case kAnd: case kSll: case kSrl: case kSra: case kAuipc:
      work.result = isa::alu(instruction, node.control.pc, a, b);
      return true;
    case kMul: case kMulh: case kMulhsu: case kMulhu:
      work.result = isa::multiply(instruction.op, a, b);
      return true;
    case kDiv: case kDivu: case kRem: case kRemu:
      work.result = isa::divide(instruction.op, a, b);
      work.outcome = b == 0 ? 1 : 0;
      return true;
    case kBeq: case kBne: case kBlt: case kBge: case kBltu: case kBgeu:
      work.result = work.outcome = isa::is_taken(instruction.op, a, b) ? 1 : 0;
      return true;
    case kJal: case kJalr:
      work.result = node.control.pc + instruction.length();
      work.outcome = isa::target_of(instruction, node.control.pc, a);
      return true;
    case kLoad: case kLoadUnsigned:
      if (!is_in_one_word(sum, instruction.bytes)) return false;
      work.result = instruction.bytes == 4 ? dspm_.read(sum) : isa::loaded(instruction, dspm_.read(sum) >> 8 * (sum % 4));
      work.address = sum;
      return true;
    case kStore:
      work.address = sum;
      work.stored = b;
      return is_in_one_word(sum, instruction.bytes);
    case kCsrRead:
      work.result = pe_.counters()[PeCsrs::kCycle] + (now - now_);
      return instruction.imm == isa::csr::kMcycle;
    case kCounterRead:
      work.result = now == pinned_cycle_ ? pinned_value_ : bank_.value_or_zero(a + b);
      if (now == pinned_cycle_) return true;
      read_ |= counter_bit(a + b) & readable_;
      return (counter_bit(a + b) & ~readable_) == 0;
    default:
      return false;
  }
  // clang-format on
}

inline void PeReplay::store(std::uint32_t address, unsigned bytes, std::uint32_t data) {
  std::uint32_t& word = dspm_.word(address);
  *old_words_end_++ = {&word, word};
  const unsigned shift = 8 * (address % 4);
  word = bytes == 4 ? data : word ^ ((word ^ data << shift) & ((1U << 8 * bytes) - 1) << shift);
}

template <bool Records>
bool PeReplay::run_to(Cycle end, SpinFinder* finder) {
  Pe::Registers& x = pe_.registers();
  PeGraph::Node* node = node_;
  TimedPeCommit* commit = commit_;
  Cycle now = now_;
  PeCsrs::Increments counts{};
  bool went_back = false;
  while (!went_back) {
    const PeInstruction& instruction = node->control.instruction;
    Work work;
    if (!evaluate(*node, now, work)) break;
    const unsigned rd = instruction.rd;
    if (rd == isa::kSp && work.result < trace_.stack_limit()) break;
    const PeGraph::Edge& edge = graph_.edge(*node, work.outcome);
    if (now + edge.cycles > end) break;

    if (Records)
      finder->on_retired({instruction, node->control.pc, x[instruction.rs1], x[instruction.rs2], work.result});
    if (instruction.op == isa::Op::kStore) store(work.address, instruction.bytes, work.stored);
    x[rd] = work.result;
    x[0] = 0;
    commit++->fill(node->commit, x[rd], work.address, work.stored, now + edge.retires_in);
    now += edge.cycles;
    counts += edge.counts;
    went_back = edge.goes_back;
    node = edge.next;
  }
  pe_.count(counts);
  node_ = node;
  commit_ = commit;
  now_ = now;
  return went_back;
}

bool PeReplay::run(Cycle end, SpinFinder* finder) {
  return finder != nullptr && finder->is_recording() ? run_to<true>(end, finder) : run_to<false>(end, finder);
}

}  // namespace vp
