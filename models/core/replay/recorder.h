#pragma once

#include <span>

#include "models/core/replay/graph.h"

namespace vp::replay {

/// Accompanies the stepper through one cycle. As far as the graph has that cycle, it checks that the stepper does the
/// same again, and from there on it adds what the stepper does.
class Recorder {
 public:
  /// If `position` is paused at an unknown answer, the operations up to there have run. The stepper then gets their
  /// answers, and they do not run again.
  Recorder(Graph& graph, const Position& position, bool news);

  template <Reach R, typename Data, typename Closure>
  [[gnu::noinline]] auto take(Data& data, Closure closure) {
    using Answer = std::invoke_result_t<Closure, Data&>;
    static_assert(std::is_empty_v<Closure> || std::has_unique_object_representations_v<Closure>,
                  "closures are compared as bytes, so they must have no padding");
    const Bytes captures = std::as_bytes(std::span(&closure, 1)).first(kClosureBytes<Closure>);
    if constexpr (std::is_void_v<Answer>) {
      if (unknown_ == nullptr) closure(data);
      note_action(kOpType<run_action<Data, R, Closure>, OpType::kAction, R>, captures);
    } else {
      static_assert(std::has_unique_object_representations_v<Answer> && sizeof(Answer) <= sizeof(AnswerBytes));
      Answer answer = unknown_ == nullptr ? closure(data) : Answer{};
      note_question(kOpType<run_question<Data, R, Closure>, OpType::kQuestion, R>, captures,
                    std::as_writable_bytes(std::span(&answer, 1)));
      return answer;
    }
  }

  void end(Node& next, bool sleeps);

 private:
  using Bytes = std::span<const std::byte>;

  void note_action(const OpType& type, Bytes captures);
  void note_question(const OpType& type, Bytes captures, std::span<std::byte> answer);
  /// The operation at the cursor, which must be the one described, or a new one.
  Op& meet(const OpType& type, std::size_t head_bytes, Bytes captures, std::size_t answer_bytes);
  Op* append(std::size_t bytes);
  /// What the replay got from a question that it passed, whose first answer is `first`.
  const std::byte* replayed_answer(const Question& question, const std::byte* first) const;
  void branch_off(Question& question, Bytes answer);

  Graph& graph_;
  const Position& position_;
  Op*& entry_;
  /// The next recorded operation; null once the cycle is new.
  Op* cursor_;
  /// The question at which the replay stopped, until the stepper has reached it, and the branch that it lies in.
  const Op* unknown_;
  const Branch* replayed_ = nullptr;
  Branch* branch_ = nullptr;
};

}  // namespace vp::replay
