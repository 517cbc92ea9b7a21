#include "models/core/replay/recorder.h"

#include <algorithm>
#include <utility>

#include "models/bus/check.h"

namespace vp::replay {
namespace {

constexpr const char* kDiverged = "the stepper left its recorded path, so a key lacks part of the control state";

bool holds(const std::byte* record, std::span<const std::byte> bytes) {
  return std::equal(bytes.begin(), bytes.end(), record);
}

}  // namespace

Recorder::Recorder(Graph& graph, const Position& position, bool news)
    : graph_(graph),
      position_(position),
      entry_(position.node->entries[news ? 1 : 0]),
      cursor_(entry_),
      unknown_(position.paused) {
  const Branch* last = position.branch;
  if (unknown_ != nullptr && last != nullptr && static_cast<const void*>(last) < unknown_ && unknown_ < last->last)
    replayed_ = last;
}

Op* Recorder::append(std::size_t bytes) {
  auto* op = static_cast<Op*>(graph_.append(bytes));
  if (entry_ == nullptr) entry_ = op;
  return op;
}

Op& Recorder::meet(const OpType& type, std::size_t head_bytes, Bytes captures, std::size_t answer_bytes) {
  const std::size_t bytes = head_bytes + padded(captures.size()) + padded(answer_bytes);
  if (cursor_ == nullptr) {
    Op* op = append(bytes);
    op->type = &type;
    std::ranges::copy(captures, behind<std::byte>(op, head_bytes));
    return *op;
  }
  Op* op = std::exchange(cursor_, behind<Op>(cursor_, bytes));
  check(op->type->run == type.run && holds(behind<std::byte>(op, head_bytes), captures), kDiverged);
  return *op;
}

void Recorder::note_action(const OpType& type, Bytes captures) { meet(type, sizeof(Op), captures, 0); }

void Recorder::note_question(const OpType& type, Bytes captures, std::span<std::byte> answer) {
  auto& question = static_cast<Question&>(meet(type, sizeof(Question), captures, answer.size()));
  auto* const first = behind<std::byte>(&question, sizeof question + padded(captures.size()));
  if (cursor_ == nullptr) {
    question.others = nullptr;
    std::ranges::copy(answer, first);
    return;
  }
  if (unknown_ != nullptr) std::copy_n(replayed_answer(question, first), answer.size(), answer.begin());
  if (unknown_ == &question) unknown_ = nullptr;
  if (!holds(first, answer)) branch_off(question, answer);
}

const std::byte* Recorder::replayed_answer(const Question& question, const std::byte* first) const {
  if (&question == unknown_) return position_.answer.data();
  for (const Branch* branch = replayed_; branch != nullptr; branch = branch->parent) {
    if (branch->question == &question) return branch->answer.data();
  }
  return first;
}

void Recorder::branch_off(Question& question, Bytes answer) {
  // The newest goes last, since answers that are frequent tend to come early.
  Branch** link = &question.others;
  while (*link != nullptr && !holds((*link)->answer.data(), answer)) link = &(*link)->sibling;
  cursor_ = *link != nullptr ? behind<Op>(*link, sizeof(Branch)) : nullptr;
  if (*link == nullptr) {
    *link = new (graph_.append(sizeof(Branch))) Branch{.question = &question, .parent = branch_};
    std::ranges::copy(answer, (*link)->answer.begin());
  }
  branch_ = *link;
}

void Recorder::end(Node& next, bool sleeps) {
  const OpType& type = sleeps ? kSleep : kEndOfCycle;
  if (cursor_ != nullptr)
    return check(cursor_->type->run == type.run && static_cast<EndOfCycle*>(cursor_)->node == &next, kDiverged);
  const Op* end = new (append(sizeof(EndOfCycle))) EndOfCycle{{&type}, &next, nullptr};
  if (branch_ != nullptr) branch_->last = end;
}

}  // namespace vp::replay
