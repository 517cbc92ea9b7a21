#include "analysis/model/flow.h"

#include <algorithm>
#include <string_view>

#include "common/text.h"

namespace vp::cone {

Origin origin_of(const std::shared_ptr<const SourceFile>& file, Span span) {
  const std::string_view text = file->text;
  const std::string_view before = text.substr(0, span.offset);
  const std::size_t line_start = before.rfind('\n') + 1;  // npos wraps to 0.
  return {.file = file,
          .line = 1 + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')),
          .column = 1 + character_count(before.substr(line_start)),
          .length = character_count(text.substr(before.size(), span.length))};
}

bool Condition::holds(const std::vector<bool>& features) const {
  const auto all_hold = [&features](const std::vector<Term>& terms) {
    return std::all_of(terms.begin(), terms.end(), [&](Term term) { return features[term.feature] == term.on; });
  };
  return alternatives.empty() || std::any_of(alternatives.begin(), alternatives.end(), all_hold);
}

std::string Condition::text(const std::vector<std::string>& features) const {
  std::string text;
  for (const std::vector<Term>& terms : alternatives) {
    const char* joint = text.empty() ? "" : " or ";
    for (const Term term : terms) {
      text.append(joint).append(term.on ? "" : "not ").append(features[term.feature]);
      joint = " and ";
    }
  }
  return text;
}

std::vector<std::uint32_t> Flow::successors(const Step& step) const {
  if (step.kind == Kind::kDone) return {};
  if (step.arm_count == 0) return {step.next};
  std::vector<std::uint32_t> targets;
  for (const Arm& arm : arms_of(step)) targets.push_back(arm.target);
  return targets;
}

// A depth-first search on a stack of its own, since a flow can be millions of steps long.
void Flow::sort_steps() {
  enum class Mark : std::uint8_t { kNew, kOpen, kClosed };
  std::vector<Mark> marks(steps.size(), Mark::kNew);
  std::vector<std::uint32_t> stack;
  const auto fail_on_loop = [&] {
    // Only a `next` goes backwards, and the loop is the newest part of the open path.
    const auto jump = std::find_if(stack.rbegin(), stack.rend(), [&](std::uint32_t index) {
      return marks[index] == Mark::kOpen && steps[index].kind == Kind::kPass && steps[index].next <= index;
    });
    origin(steps[*jump].where)
        .fail("this jump closes a loop", "a model is the life of one request: write out each pass through the loop");
  };

  order.clear();
  for (std::uint32_t root = 0; root < steps.size(); ++root) {
    stack.push_back(root);
    while (!stack.empty()) {
      const std::uint32_t index = stack.back();
      if (marks[index] != Mark::kNew) {
        if (marks[index] == Mark::kOpen) order.push_back(index);
        marks[index] = Mark::kClosed;
        stack.pop_back();
        continue;
      }
      marks[index] = Mark::kOpen;
      for (const std::uint32_t next : successors(steps[index])) {
        if (marks[next] == Mark::kOpen) fail_on_loop();
        if (marks[next] == Mark::kNew) stack.push_back(next);
      }
    }
  }
  std::reverse(order.begin(), order.end());
}

}  // namespace vp::cone
