#include "models/core/replay/compiler.h"

#ifdef __x86_64__

#include <sys/mman.h>

#include <deque>

#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

namespace vp::replay {
namespace {

using namespace Xbyak::util;

std::uint64_t address_of(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

/// A call reaches 2 GiB, so the code must lie near the operations' functions. Null if it cannot.
std::uint8_t* map_code(std::size_t bytes) {
  constexpr std::int64_t kReach = 3 << 29;
  const auto functions = reinterpret_cast<std::int64_t>(&run_end);
  for (std::int64_t distance = kReach / 2; distance < kReach; distance += 1 << 25) {
    void* const wanted = reinterpret_cast<void*>((functions + distance) >> 21 << 21);
    void* const code = mmap(wanted, bytes, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED) break;
    if (code == wanted) return static_cast<std::uint8_t*>(code);
    munmap(code, bytes);
  }
  return nullptr;
}

// The code has the position in rbx, and each operation in rsi as it begins. It has no tables for unwinding, so
// operations that reach outside, and may throw, are left to the loop. A broken invariant in any other aborts the run's
// process.
class X86Compiler final : public Compiler {
 public:
  X86Compiler(std::uint8_t* code, std::size_t bytes)
      : code_(code), bytes_(bytes), paths_(bytes / 2, code), exits_(bytes / 2, code + bytes / 2) {
    clear();
  }
  ~X86Compiler() override { munmap(code_, bytes_); }
  X86Compiler(const X86Compiler&) = delete;
  X86Compiler& operator=(const X86Compiler&) = delete;

  Op* enter(Position& position, Op* op) const override { return enter_(&position, op, op->type->code); }

  Op* trace(Position& position, Op* op, std::size_t& compiled) override {
    if (full()) return op;
    // Paths join only where a cycle begins, so no other operation needs an entry.
    bool is_entry = true;
    unsigned count = 0;
    Op* next = op;
    const Node* node = position.node;
    for (; count < kMostOps && op->type->code == nullptr && op->type->kind <= OpType::kEnd; ++count, op = next) {
      next = op->type->run(position, op);
      if (next == &stop) break;
      if (is_entry) add_entry(*op);
      is_entry = op->type->kind == OpType::kEnd;
      is_entry ? end_cycle(*next) : call(*op, *next, *node);
      node = position.node;
    }
    if (count != 0) {
      paths_.mov(rax, rsi);
      go_on(paths_, *node);
    }
    compiled += count;
    return next;
  }

  bool full() const override { return std::max(paths_.getSize(), exits_.getSize()) + kMostBytes > bytes_ / 2; }

  void clear() override {
    types_.clear();
    paths_.reset();
    exits_.reset();
    enter_ = exits_.getCurr<Enter>();
    exits_.push(rbx);
    exits_.mov(rbx, rdi);
    exits_.jmp(rdx);
    leave_ = exits_.getCurr();
    exits_.pop(rbx);
    exits_.ret();
  }

 private:
  /// Of one trace.
  static constexpr unsigned kMostOps = 256;
  static constexpr std::size_t kMostBytes = std::size_t{64} * kMostOps;

  using Enter = Op* (*)(Position*, Op*, const void* code);

  void add_entry(Op& op) {
    OpType& type = types_.emplace_back(*op.type);
    type.code = paths_.getCurr();
    op.type = &type;
  }

  void call(const Op& op, const Op& next, const Node& node) {
    paths_.mov(rdi, rbx);
    paths_.call(reinterpret_cast<const void*>(op.type->run));
    if (op.type->kind == OpType::kAction) return paths_.mov(rsi, rax);
    paths_.mov(rsi, address_of(&next));
    paths_.cmp(rax, rsi);
    paths_.jne(exits_.getCurr());
    go_on(exits_, node);
  }

  // The last cycle before the limit is left to the loop.
  void end_cycle(const Op& next) {
    paths_.mov(rax, qword[rbx + offsetof(Position, now)]);
    paths_.inc(rax);
    paths_.cmp(rax, qword[rbx + offsetof(Position, limit)]);
    paths_.je(exits_.getCurr());
    paths_.mov(qword[rbx + offsetof(Position, now)], rax);
    paths_.mov(rsi, address_of(&next));
    exits_.mov(rax, rsi);
    exits_.jmp(leave_);
  }

  /// To the operation in rax: its code if it has any by then, and otherwise the loop.
  void go_on(Xbyak::CodeGenerator& code, const Node& node) {
    code.mov(rcx, address_of(&node));
    code.mov(qword[rbx + offsetof(Position, node)], rcx);
    code.mov(rsi, rax);
    code.mov(rcx, qword[rax + offsetof(Op, type)]);
    code.mov(rcx, qword[rcx + offsetof(OpType, code)]);
    code.test(rcx, rcx);
    code.jz(leave_);
    code.jmp(rcx);
  }

  std::uint8_t* code_;
  std::size_t bytes_;
  Xbyak::CodeGenerator paths_;
  /// What is seldom run lies apart.
  Xbyak::CodeGenerator exits_;
  Enter enter_ = nullptr;
  const std::uint8_t* leave_ = nullptr;
  /// Of the operations at which code can be entered.
  std::deque<OpType> types_;
};

}  // namespace

std::unique_ptr<Compiler> Compiler::make(std::size_t bytes) {
  std::uint8_t* const code = map_code(bytes);
  return code != nullptr ? std::make_unique<X86Compiler>(code, bytes) : nullptr;
}

}  // namespace vp::replay

#else

std::unique_ptr<vp::replay::Compiler> vp::replay::Compiler::make(std::size_t /*bytes*/) { return nullptr; }

#endif
