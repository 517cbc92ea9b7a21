#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <string_view>
#include <type_traits>

#include "models/bus/cycle.h"

// A recorded cycle is a row of operations in memory. Each is its type, and then the closure that the stepper ran on the
// data. docs/architecture.md has the whole picture.

namespace vp::replay {

struct Op;
struct Position;

/// Why a replay has stopped. The first three are between two cycles.
enum class Exit : std::uint8_t { kLimit, kAsleep, kUnrecorded, kOutside, kUnknownAnswer };
/// Runs an operation, and returns the next.
using Handler = Op* (*)(Position&, Op*);

/// What an operation touches: only data that can be rolled back, or more, for which it must wait for the clock.
enum class Reach : std::uint8_t { kInside, kOutside };

/// A control state between two cycles.
struct Node {
  /// The next cycle without news, and with. Null until it has been recorded.
  std::array<Op*, 2> entries{};
  std::string_view key;
  /// How often not to run ahead from here, since the last try ended at once.
  std::uint8_t patience = 0;
};

struct OpType {
  /// Only the first three are compiled.
  enum Kind : std::uint8_t { kAction, kQuestion, kEnd, kOutside, kLast };

  Handler run;
  /// The same, and then all that follow.
  Handler run_on;
  Kind kind;
  /// An operation that has been compiled gets a type of its own, with this.
  const void* code = nullptr;
};

struct Op {
  const OpType* type;
};

/// What follows the last operation of a replay.
extern Op stop;

using AnswerBytes = std::array<std::byte, 24>;

/// The rest of a cycle for another answer than a question's first. Its operations follow it.
struct Branch {
  AnswerBytes answer{};
  Branch* sibling = nullptr;
  const Op* question = nullptr;
  /// The branch in which the question lies, if any.
  const Branch* parent = nullptr;
  const Op* last = nullptr;
};

/// An operation whose result steers the control. Its closure follows it, and then the first answer.
struct Question : Op {
  Branch* others;
};

struct EndOfCycle : Op {
  Node* node;
  /// The node's entry, once it has been followed. The node itself is seldom in the host's cache.
  Op* next;
};

/// Where a replay is. The machine's data derives from it, so that one register points to both.
struct Position {
  /// The cycle that is being simulated, or is next.
  Cycle now = 0;
  Cycle limit = 0;
  /// The one cycle in which operations may reach outside.
  Cycle clock = kNever;
  /// The state at the start of `now`. Null while the stepper runs alone.
  Node* node = nullptr;
  /// The operation at which the replay stopped inside a cycle, and the answer that it did not know.
  Op* paused = nullptr;
  AnswerBytes answer{};
  /// The last that was taken, in this cycle or an earlier one.
  const Branch* branch = nullptr;
  Exit exit = Exit::kLimit;
};

constexpr std::size_t padded(std::size_t bytes) { return (bytes + sizeof(Op) - 1) / sizeof(Op) * sizeof(Op); }
template <typename Closure>
inline constexpr std::size_t kClosureBytes = std::is_empty_v<Closure> ? 0 : sizeof(Closure);

template <typename T>
T* behind(void* record, std::size_t bytes) {
  return std::launder(reinterpret_cast<T*>(static_cast<std::byte*>(record) + bytes));
}

inline Op* halt(Position& position, Exit why) {
  position.exit = why;
  return &stop;
}

inline Op* pause(Position& position, Op* op, Exit why) {
  position.paused = op;
  return halt(position, why);
}

template <typename Data, Reach R, typename Closure>
Op* run_action(Position& position, Op* op) {
  if (R == Reach::kOutside && position.now != position.clock) return pause(position, op, Exit::kOutside);
  (*behind<Closure>(op, sizeof(Op)))(static_cast<Data&>(position));
  return behind<Op>(op, sizeof(Op) + padded(kClosureBytes<Closure>));
}

template <typename Data, Reach R, typename Closure>
Op* run_question(Position& position, Op* op) {
  using Answer = std::invoke_result_t<Closure, Data&>;
  constexpr std::size_t kAnswerAt = sizeof(Question) + padded(kClosureBytes<Closure>);
  if (R == Reach::kOutside && position.now != position.clock) return pause(position, op, Exit::kOutside);
  const Answer answer = (*behind<Closure>(op, sizeof(Question)))(static_cast<Data&>(position));
  if (answer == *behind<Answer>(op, kAnswerAt)) [[likely]] {
    return behind<Op>(op, kAnswerAt + padded(sizeof answer));
  }
  for (Branch* branch = static_cast<Question*>(op)->others; branch != nullptr; branch = branch->sibling) {
    if (!(answer == *behind<Answer>(&branch->answer, 0))) continue;
    position.branch = branch;
    return behind<Op>(branch, sizeof(Branch));
  }
  new (position.answer.data()) Answer(answer);
  return pause(position, op, Exit::kUnknownAnswer);
}

// Each type has its own jump to the next, which the host predicts better than one in a loop.
template <Handler Run>
[[gnu::flatten]] Op* run_on(Position& position, Op* op) {
  op = Run(position, op);
  return op->type->run_on(position, op);
}

template <Handler Run, OpType::Kind Kind, Reach R = Reach::kInside>
inline constexpr OpType kOpType{Run, run_on<Run>, R == Reach::kInside ? Kind : OpType::kOutside};

/// These two end a cycle. After the second the machine sleeps.
extern const OpType kEndOfCycle;
extern const OpType kSleep;
Op* run_end(Position& position, Op* op);

}  // namespace vp::replay
