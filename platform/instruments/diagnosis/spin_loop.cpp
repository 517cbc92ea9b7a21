#include "platform/instruments/diagnosis/spin_loop.h"

#include <bitset>

#include "models/isa/instruction.h"

namespace vp {
namespace {

/// One round, or nothing if the last instruction has not come before.
std::vector<isa::Instruction> last_round(const RecentInstructions& commits) {
  const std::vector<RecentInstructions::Entry> entries = commits.oldest_first();
  std::vector<isa::Instruction> round;
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (!round.empty() && entry->pc == entries.back().pc) return round;
    round.insert(round.begin(), isa::decode(entry->instruction, isa::Isa::kRv64Imac));
  }
  return {};
}

}  // namespace

bool is_spin_loop(const RecentInstructions& commits) {
  const std::vector<isa::Instruction> round = last_round(commits);
  std::bitset<32> changing;
  for (const isa::Instruction& instruction : round) {
    if (instruction.unit == isa::Unit::kStore || instruction.unit == isa::Unit::kAtomic) return false;
    changing[instruction.rd] = instruction.rd != 0;
  }
  // A register settles within so many rounds, unless it depends on itself.
  for (std::size_t rounds = 0; rounds < round.size(); ++rounds) {
    for (const isa::Instruction& instruction : round) {
      changing[instruction.rd] = instruction.rd != 0 && (changing[instruction.rs1] || changing[instruction.rs2]);
    }
  }
  return !round.empty() && changing.none();
}

}  // namespace vp
