#include "analysis/model/draw.h"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "analysis/model/flow.h"

namespace vp::cone {
namespace {

constexpr std::string_view kPreamble = R"(digraph model {
  graph [ranksep=0.3, nodesep=0.25];
  node [fontname="Helvetica", fontsize=11, style=filled, height=0.3];
  edge [fontname="Helvetica", fontsize=10, arrowsize=0.7];
  start [shape=oval, fillcolor="#eeeeee"];
)";
constexpr std::string_view kActionStyle = R"(shape=box, style="filled,rounded", fillcolor="#e2f0d9")";
constexpr std::string_view kIncrementStyle = R"(shape=box, fillcolor="#dbe9f9")";
constexpr std::string_view kSwitchStyle = R"(shape=diamond, margin=0.02, fillcolor="#fff2cc")";
constexpr std::string_view kIfStyle = R"(shape=hexagon, margin=0.02, style="filled,dashed", fillcolor="#ece2f5")";
constexpr std::string_view kDoneStyle = R"(shape=oval, fillcolor="#eeeeee")";

/// FDL's names hold no character that DOT would need escaped.
class Draftsman {
 public:
  Draftsman(const Family& family, std::optional<std::vector<bool>> features)
      : family_(family), flow_(*family.flow), features_(std::move(features)), reached_(flow_.steps.size()) {}

  Drawing run() && {
    find_drawn_steps();
    drawing_.dot = kPreamble;
    draw_edge("start", flow_.entry, {});
    for (const std::uint32_t index : flow_.order) {
      if (reached_[index]) draw_step(fmt::format("n{}", index), flow_.steps[index]);
    }
    drawing_.dot += "}\n";
    return std::move(drawing_);
  }

 private:
  using Kind = Flow::Kind;

  void find_drawn_steps() {
    drawn_as_.resize(flow_.steps.size());
    for (auto index = flow_.order.rbegin(); index != flow_.order.rend(); ++index) {
      const Flow::Step& step = flow_.steps[*index];
      if (step.kind == Kind::kPass || (!step.written && step.kind != Kind::kDone)) {
        drawn_as_[*index] = drawn_as_[step.next];
      } else if (step.kind == Kind::kIf && features_) {
        const std::span arms = flow_.arms_of(step);
        drawn_as_[*index] = drawn_as_[arms[arms[0].condition.holds(*features_) ? 0 : 1].target];
      } else {
        drawn_as_[*index] = *index;
      }
    }
  }

  void draw_node(const std::string& id, std::string_view label, std::string_view style) {
    drawing_.dot += fmt::format("  {} [label=\"{}\", {}];\n", id, label, style);
    ++drawing_.nodes;
  }

  void draw_edge(const std::string& from, std::uint32_t to, const std::string& label, bool dashed = false) {
    reached_[drawn_as_[to]] = true;
    const std::string attributes = fmt::format(" [label=\" {}\"{}]", label, dashed ? ", style=dashed" : "");
    drawing_.dot += fmt::format("  {} -> n{}{};\n", from, drawn_as_[to], label.empty() ? "" : attributes);
  }

  void draw_step(const std::string& id, const Flow::Step& step) {
    const std::span arms = flow_.arms_of(step);
    if (step.kind == Kind::kDone) {
      draw_node(id, "done", kDoneStyle);
    } else if (step.kind == Kind::kIf) {
      draw_node(id, "if " + arms[0].condition.text(family_.features), kIfStyle);
      draw_edge(id, arms[0].target, "yes", true);
      draw_edge(id, arms[1].target, "no", true);
    } else if (step.kind == Kind::kSwitch) {
      draw_node(id, flow_.names[step.subject], kSwitchStyle);
      for (const Flow::Arm& arm : arms) {
        if (features_ && !arm.condition.holds(*features_)) continue;
        const std::string condition = features_ ? "" : arm.condition.text(family_.features);
        draw_edge(id, arm.target, flow_.names[arm.value] + (condition.empty() ? "" : " if " + condition),
                  !condition.empty());
      }
    } else {
      const bool counts = step.kind == Kind::kIncrement;
      std::string label = (counts ? family_.counters : flow_.names)[step.subject];
      if (step.amount != 1) label += fmt::format(" +{}", step.amount);
      draw_node(id, label, counts ? kIncrementStyle : kActionStyle);
      draw_edge(id, step.next, {});
    }
  }

  const Family& family_;
  const Flow& flow_;
  std::optional<std::vector<bool>> features_;
  /// For each step, the first from there that has a shape.
  std::vector<std::uint32_t> drawn_as_;
  std::vector<bool> reached_;
  Drawing drawing_;
};

}  // namespace

Drawing draw_family(const Family& family) { return Draftsman(family, std::nullopt).run(); }

Drawing draw_member(const Family& family, const std::vector<std::string>& features) {
  std::vector<bool> on(family.features.size());
  for (const std::string& feature : features) on[feature_index(family, feature)] = true;
  return Draftsman(family, std::move(on)).run();
}

}  // namespace vp::cone
