#pragma once

#include "models/core/fast/instruction_cache.h"
#include "models/isa/decode_cache.h"

namespace vp::cva6 {

/// Fetch, prediction, the fetch queue and decode (frontend, instr_realign, instr_queue, id_stage).
class FrontEnd {
 public:
  FrontEnd(Window& window, InstructionCache& cache) : window_(window), cache_(cache) {}

  void start_at(Address entry) { next_fetch_ = entry; }

  /// After issue, one of these. The branch in the execute stage may be null.
  [[gnu::always_inline]] void step(CycleState& cycle, const Resolution* branch) {
    const Room room = look_at_queue(cycle);
    if (window_.issued == window_.decoded && room.entries != kQueueEntries) decode(cycle);
    if (word_.valid) {
      fetch(cycle, branch, room.for_a_word, scan_word(cycle, room));
    } else {
      speculative_ &= branch == nullptr;
      request(cycle, {.valid = room.for_a_word, .address = next_fetch_, .speculative = speculative_});
    }
    if (branch != nullptr) train(cycle, *branch);
  }

  [[gnu::noinline]] void flush(CycleState& cycle, const Resolution* branch, Address address) {
    const Room room = look_at_queue(cycle);
    if (word_.valid) scan_word(cycle, room);  // For what it does to the return stack.
    speculative_ = straddles_ = false;
    request(cycle, {.valid = room.for_a_word, .kill_this = true, .kill_last = true});
    if (branch != nullptr) train(cycle, *branch);
    next_fetch_ = address;
    window_.fetched = window_.decoded = window_.issued;
    queued_targets_ = 0;
    restarting_ = true;
    cycle.moved();
  }

  void describe(auto& key) {
    key(next_fetch_, word_.valid, speculative_, restarting_, straddles_, queued_targets_);
    key.when(word_.valid, word_.cause, word_.bits);
    if (word_.valid) key.usually(word_.address, next_fetch_ - 8);
    key.when(straddles_, first_half_);
    key.when(straddles_ && word_.valid, saved_target_);
    cache_.describe(key, next_fetch_);
    Address pc = 0;
    for (unsigned count = window_.committed; count != window_.fetched; ++count) pc = describe(key, window_[count], pc);
    if (!restarting_) key.usually(queue_pc_, pc);
  }

 private:
  static constexpr Address kNoTarget = BranchPredictor::kNoTarget;
  static constexpr unsigned kQueueEntries = 8;
  static constexpr unsigned kTargetEntries = 4;

  /// In the queue, at the start of the cycle.
  struct Room {
    unsigned entries = 0;
    bool for_a_target = false;
    bool for_a_word = false;
  };
  /// What came of a fetched word.
  struct Scan {
    bool predicted = false;
    /// It has a branch, a return or an indirect jump.
    bool unresolved = false;
    Address target = 0;
    /// The first instruction for which the queue had no room.
    Address replay = kNever;
  };
  /// The one or two instructions that end in a word.
  struct Found {
    std::array<const Decoded*, 2> instructions{};
    std::array<Flow, 2> predicted{};
    unsigned count = 0;
    Address first_pc = 0;
    bool straddled = false;

    Address pc(unsigned index) const { return index == 0 ? first_pc : first_pc + instructions[0]->length(); }
  };

  /// What this stage has put into a slot. Returns the address of the next.
  Address describe(auto& key, Slot& slot, Address pc) {
    key.usually(slot.pc, pc);
    key(slot.predicted, slot.cause);
    key.when(slot.predicted != Flow::kNone, slot.target);
    if (slot.traps()) {
      key(slot.instruction, slot.tval);
    } else {
      key.coded(slot.instruction, slot.instruction.bits,
                [&](std::uint32_t bits) { return decoded_.at(slot.pc, bits); });
    }
    return slot.predicted != Flow::kNone ? slot.target : slot.pc + slot.instruction.length();
  }

  static void train(CycleState& cycle, const Resolution& branch) {
    if (branch.trains == Flow::kBranch) {
      with_constant<false, true>(branch.taken, [&](auto taken) {
        cycle.data([index = BranchPredictor::history_index(branch.pc)](Datapath& data) {
          data.predictor.learn_direction(index, decltype(taken)::value);
        });
      });
    } else if (branch.trains == Flow::kIndirect) {
      cycle.data([pc = branch.pc, target = branch.next](Datapath& data) {
        data.predictor.learn_target(BranchPredictor::target_index(pc), target);
      });
    }
  }

  /// Where the history table or the target buffer sends an instruction, if it is theirs; otherwise kNoTarget.
  [[gnu::always_inline]] static Address look_up(CycleState& cycle, const Decoded& instruction, Address pc) {
    if (instruction.flow == Flow::kBranch) {
      const auto is_taken = [index = BranchPredictor::history_index(pc), back = instruction.imm < 0](Datapath& data) {
        return data.predictor.predicts_taken(index, back);
      };
      return cycle.data(is_taken) ? pc + instruction.imm : kNoTarget;
    }
    if (instruction.flow != Flow::kIndirect) return kNoTarget;
    return cycle.data(
        [index = BranchPredictor::target_index(pc)](Datapath& data) { return data.predictor.target(index); });
  }

  Room look_at_queue(CycleState& cycle) const {
    const unsigned entries = kQueueEntries - (window_.fetched - window_.decoded);
    const bool for_a_target = queued_targets_ != kTargetEntries;
    const bool for_a_word = entries >= 2 && for_a_target;
    if (entries == kQueueEntries) cycle.signal(VP_EVU_FETCH_EMPTY);
    if (for_a_word) cycle.signal(VP_EVU_ICACHE_REQUEST);
    return {entries, for_a_target, for_a_word};
  }

  [[gnu::always_inline]] void fetch(CycleState& cycle, const Resolution* branch, bool wanted, const Scan& scan) {
    speculative_ = (speculative_ && branch == nullptr) || scan.unresolved;
    const bool replays = scan.replay != kNever;
    if (!replays && !scan.predicted) [[likely]] {
      return request(cycle, {.valid = wanted, .address = next_fetch_, .speculative = speculative_});
    }
    straddles_ = false;
    request(cycle, {wanted, scan.target, replays, true, speculative_});
    if (replays) next_fetch_ = scan.replay;
  }

  [[gnu::always_inline]] void request(CycleState& cycle, const InstructionCache::Request& request) {
    next_fetch_ = cache_.step(cycle, request, word_) ? (request.address & ~Address{3}) + 4 : request.address;
    if (straddles_ && word_.valid) {
      const Address pc = word_.address - 2;
      saved_target_ = look_up(cycle, decoded_.at(pc, word_.bits << 16 | first_half_), pc);
    }
  }

  void decode(CycleState& cycle) {
    Slot& slot = window_[window_.decoded++];
    queued_targets_ -= slot.predicted != Flow::kNone ? 1 : 0;
    if (slot.instruction.may_trap || cycle.mode.interrupt != Slot::kNoTrap) [[unlikely]] {
      find_trap(slot, cycle.mode);
    }
    cycle.moved();
  }

  static void find_trap(Slot& slot, const Mode& mode) {
    if (slot.traps()) return;
    if (slot.instruction.needs_fpu && !mode.fpu_on) {
      // Then its registers are not decoded either.
      const std::uint32_t bits = slot.instruction.bits;
      slot.instruction = {};
      slot.instruction.bits = bits;
    }
    const isa::Op op = slot.instruction.op;
    if (op == isa::Op::kEcall) slot.cause = isa::kEnvironmentCall + mode.privilege;
    if (op == isa::Op::kEbreak) slot.cause = isa::kBreakpoint;
    if (op == isa::Op::kIllegal || !mode.may_decode(slot.instruction)) slot.cause = isa::kIllegalInstruction;
    if (mode.interrupt != Slot::kNoTrap) slot.cause = mode.interrupt;
    slot.tval = slot.instruction.bits;
  }

  [[gnu::always_inline]] Found realign() {
    const auto is_whole = [](std::uint32_t half) { return (half & 3) != 3; };
    Found found{.first_pc = word_.address, .straddled = straddles_};
    std::uint32_t upper = word_.bits >> 16;
    Address upper_pc = word_.address + 2;
    if ((word_.address & 2) != 0) {
      upper = word_.bits;
      upper_pc = word_.address;
    } else if (straddles_) {
      found.first_pc -= 2;
      found.instructions[found.count++] = &decoded_.at(found.first_pc, word_.bits << 16 | first_half_);
    } else {
      found.instructions[found.count++] = &decoded_.at(word_.address, isa::first_instruction(word_.bits));
      if (!is_whole(word_.bits)) return found;
    }
    straddles_ = !is_whole(upper);
    first_half_ = upper;
    if (!straddles_) found.instructions[found.count++] = &decoded_.at(upper_pc, upper);
    return found;
  }

  [[gnu::always_inline]] Scan scan_word(CycleState& cycle, const Room& room) {
    cycle.moved();
    Scan scan;
    Found found = realign();
    if (found.count == 0) return scan;
    if (restarting_) [[unlikely]] {
      restarting_ = false;
      queue_pc_ = found.first_pc;
    }
    unsigned wanted = found.count;
    unsigned taken = std::min(wanted, room.entries);
    if (found.instructions[0]->flow != Flow::kNone || found.instructions[found.count - 1]->flow != Flow::kNone) {
      predict(cycle, found, scan);
      if (found.predicted[0] != Flow::kNone) wanted = 1;
      taken = std::min(wanted, room.entries);
      if (!room.for_a_target && taken != 0 && found.predicted[taken - 1] != Flow::kNone) taken = 0;
      move_returns(cycle, found, taken);
    }
    if (taken != 0) enqueue(*found.instructions[0], found.predicted[0], scan.target);
    if (taken == 2) enqueue(*found.instructions[1], found.predicted[1], scan.target);
    if (taken < wanted) scan.replay = found.pc(taken);
    return scan;
  }

  // The first instruction has the last word on the target. A return with an empty stack takes a place among the
  // queue's targets, but does not steer the fetch.
  [[gnu::always_inline]] void predict(CycleState& cycle, Found& found, Scan& scan) const {
    for (unsigned index = found.count; index-- != 0;) {
      const Decoded& instruction = *found.instructions[index];
      if (instruction.flow == Flow::kNone) continue;
      const Address pc = found.pc(index);
      Address target = pc + instruction.imm;
      if (instruction.flow == Flow::kReturn) {
        target = cycle.data([](Datapath& data) { return data.predictor.top_return(); });
      } else if (instruction.flow != Flow::kJump) {
        target = index == 0 && found.straddled ? saved_target_ : look_up(cycle, instruction, pc);
      }
      scan.unresolved |= instruction.flow != Flow::kJump;
      scan.predicted |= target != kNoTarget;
      if (target == kNoTarget && instruction.flow != Flow::kReturn) continue;
      found.predicted[index] = instruction.flow;
      scan.target = target != kNoTarget ? target : 0;
    }
  }

  // Any branch or jump in the first place hides the second from the return stack, even if it is not taken.
  static void move_returns(CycleState& cycle, const Found& found, unsigned taken) {
    const unsigned index = found.instructions[0]->flow != Flow::kNone ? 0 : 1;
    const Decoded& instruction = *found.instructions[index];
    if (index >= taken) return;
    // A return that also calls replaces the top, which comes to the same.
    if (instruction.flow == Flow::kReturn) cycle.data([](Datapath& data) { data.predictor.pop_return(); });
    if (!instruction.pushes_return) return;
    cycle.data([link = found.pc(index) + instruction.length()](Datapath& data) { data.predictor.push_return(link); });
  }

  [[gnu::always_inline]] void enqueue(const Decoded& instruction, Flow predicted, Address target) {
    Slot& slot = window_[window_.fetched++];
    slot.instruction = instruction;
    slot.pc = queue_pc_;
    slot.target = target;
    slot.predicted = predicted;
    slot.cause = word_.cause;
    queue_pc_ = predicted != Flow::kNone ? target : queue_pc_ + instruction.length();
    queued_targets_ += predicted != Flow::kNone ? 1 : 0;
    if (slot.traps()) [[unlikely]] {
      slot.instruction = {};
      slot.tval = word_.address;
    }
  }

  Window& window_;
  InstructionCache& cache_;
  Address next_fetch_ = 0;
  FetchedWord word_;
  bool speculative_ = false;
  bool restarting_ = true;
  /// The last word ended in the first half of an instruction. Its predictions are read when the second half comes.
  bool straddles_ = false;
  std::uint16_t first_half_ = 0;
  Address saved_target_ = kNoTarget;
  /// The queue keeps no addresses, but counts on from its targets.
  Address queue_pc_ = 0;
  std::uint8_t queued_targets_ = 0;
  isa::DecodeCache<Decoded, 4096> decoded_;
};

}  // namespace vp::cva6
