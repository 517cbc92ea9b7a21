#include "platform/instruments/profile/true_tally.h"

#include "models/isa/encoding.h"
#include "models/isa/instruction.h"

namespace vp {

TrueTally::TrueTally(unsigned core, const std::vector<Address>& entries, bool probed, Listener listener)
    : core_(core), probed_(probed), listener_(std::move(listener)) {
  for (const Address entry : entries) functions_.push_back({entry});
}

void TrueTally::Link::on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) {
  if (phase != tlm::BEGIN_REQ && phase != tlm::BEGIN_RESP) return;
  tally.read(sent);
  if (to_memory) return tally.memory_.on_phase(payload, phase, sent);
  tally.traffic_.on_phase(payload, phase, sent);
  if (payload.is_read()) tally.wraps_.on_phase(payload, phase, sent);
  if (phase == tlm::BEGIN_REQ && is_fill(axi(payload).coherence)) ++tally.refills_;
}

Events TrueTally::read(Cycle now) {
  if (static_cast<std::int64_t>(now) > settled_.cycles) {
    settled_ = {.cycles = static_cast<std::int64_t>(now),
                .l1d_misses = refills_,
                .llc_reads = static_cast<std::int64_t>(traffic_.counts().requests[kRead]),
                .read_latency = static_cast<std::int64_t>(traffic_.counts().read_latency_sum),
                .dram_reads = static_cast<std::int64_t>(memory_.requests(core_, kRead))};
  }
  settled_.loads = loads_;
  return settled_;
}

void TrueTally::note_wrapped_latency() {
  for (Function& function : functions_) {
    for (Frame& frame : function.frames) frame.call.has_wrapped_latency = true;
  }
}

void TrueTally::on_commit(const Commit& commit, Cycle now) {
  if (finished_) return;
  if (!probed_) enter(commit.pc, now);
  loads_ += commit.is_load ? 1 : 0;

  const isa::Instruction instruction = isa::decode(commit.instruction, isa::Isa::kRv64Imac);
  if (instruction.op == isa::Op::kJalr && !instruction.is_call()) {
    const Address target = registers_.at(instruction.rs1) + instruction.imm;
    const bool diverted = probed_ && instruction.rs1 == isa::kRa;
    const auto returns = [&](const Frame& frame) {
      return frame.stack_pointer == registers_[isa::kSp] && (frame.return_address == target || diverted);
    };
    leave_while(std::cref(returns), now, Call::Status::kMeasured);
    if (replaced_stack_ && instruction.rs1 == isa::kRa) switch_stacks(*replaced_stack_, now);
  }
  if (instruction.is_jump() || instruction.is_trap_return()) replaced_stack_.reset();
  if (commit.is_load && commit.rd == isa::kSp) replaced_stack_ = registers_[isa::kSp];
  after_call_ = instruction.is_call();
  if (commit.rd != 0) registers_.at(commit.rd) = commit.rd_value;
}

void TrueTally::on_trap(const Trap& trap, Cycle now) {
  if (probed_ && !finished_ && trap.cause == isa::kBreakpoint) enter(trap.pc, now);
  ++trap_depth_;
}

void TrueTally::on_trap_return(Cycle now) {
  if (trap_depth_ == 0) return;
  --trap_depth_;
  leave_while([this](const Frame& frame) { return frame.trap_depth > trap_depth_; }, now, Call::Status::kMeasured);
}

void TrueTally::finish(Cycle now) {
  leave_while([](const Frame& /*frame*/) { return true; }, now, Call::Status::kUnfinished);
  finished_ = true;
}

void TrueTally::enter(Address pc, Cycle now) {
  for (Function& function : functions_) {
    if (function.entry != pc) continue;
    std::vector<Frame>& frames = function.frames;
    while (!frames.empty() && frames.back().left_at) leave(function, now, Call::Status::kUnfinished);
    const bool loops = !after_call_ && !frames.empty() && frames.back().trap_depth == trap_depth_ &&
                       frames.back().stack_pointer == registers_[isa::kSp];
    if (loops) continue;
    const Events start = read(now);
    frames.push_back({{.number = ++function.calls, .depth = frames.size(), .start_cycle = start.cycles, .events = {}},
                      start,
                      registers_[isa::kRa],
                      registers_[isa::kSp],
                      trap_depth_});
  }
}

void TrueTally::switch_stacks(Address from, Cycle now) {
  const Address to = registers_[isa::kSp];
  for (Function& function : functions_) {
    for (Frame& frame : function.frames) {
      if (frame.left_at) {
        if (frame.left_from == to) frame.left_at.reset();
      } else if (from <= frame.stack_pointer && frame.stack_pointer <= to) {
        frame.left_at = read(now);
        frame.left_from = from;
      }
    }
  }
}

void TrueTally::leave_while(const std::function<bool(const Frame&)>& ends, Cycle now, Call::Status status) {
  for (Function& function : functions_) {
    for (std::size_t open = function.frames.size(); open-- > 0;) {
      if (ends(function.frames[open])) {
        while (function.frames.size() > open + 1) leave(function, now, Call::Status::kUnfinished);
        leave(function, now, status);
      } else if (!function.frames[open].left_at) {
        break;
      }
    }
  }
}

void TrueTally::leave(Function& function, Cycle now, Call::Status status) {
  Frame& frame = function.frames.back();
  frame.call.events = (status == Call::Status::kUnfinished && frame.left_at ? *frame.left_at : read(now)) - frame.start;
  frame.call.status = status;
  listener_(&function - functions_.data(), frame.call);
  function.frames.pop_back();
}

}  // namespace vp
