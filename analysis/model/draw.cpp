#include "analysis/model/draw.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "analysis/model/flow.h"
#include "analysis/model/split.h"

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
constexpr std::string_view kOnMarkedPath = R"(color="#d55e00", penwidth=2.2, class="marked")";
constexpr std::string_view kOffMarkedPath = R"(color="#aab2bb", fontcolor="#566372")";
constexpr std::string_view kExcessStyle = R"(shape=box, fillcolor="#ad4300", fontcolor=white)";
constexpr std::string_view kBoundStyle = R"(shape=box, fillcolor="#0072b2", fontcolor=white)";

/// The paths that count a counter with a positive coefficient.
struct MarkedPaths {
  bool any = false;
  /// For each of the flow's arms: whether one of those paths takes it.
  std::vector<bool> arms;
};

// Not every walk of the flow is a path, as a property may be tested twice. So each arm gets a counter of its own, which
// finds it again in the graph of real paths.
MarkedPaths find_marked_paths(Flow flow, const std::vector<bool>& features, const Vector& constraint) {
  const std::size_t counters = constraint.size();
  for (std::size_t arm = 0; arm < flow.arms.size(); ++arm) {
    flow.steps.push_back({.kind = Flow::Kind::kIncrement,
                          .subject = static_cast<std::uint32_t>(counters + arm),
                          .next = std::exchange(flow.arms[arm].target, flow.steps.size())});
  }
  flow.sort_steps();
  const PathGraph graph = split_flow(flow, features);

  const auto count_on = [&](const PathGraph::Edge& edge) {
    std::int64_t sum = 0;
    for (const auto& [counter, amount] : edge.increments) {
      if (counter < counters && constraint[counter] > 0) sum += amount;
    }
    return sum;
  };
  // For each node: the most that a path counts up to it, and from it on.
  std::vector<std::int64_t> before(graph.nodes, std::numeric_limits<std::int64_t>::min());
  std::vector<std::int64_t> after = before;
  before.front() = after.back() = 0;
  for (const PathGraph::Edge& edge : graph.edges) {
    before[edge.to] = std::max(before[edge.to], before[edge.from] + count_on(edge));
  }
  MarkedPaths marked{.any = before.back() > 0, .arms = std::vector<bool>(flow.arms.size())};
  for (std::size_t index = graph.edges.size(); index-- != 0;) {
    const PathGraph::Edge& edge = graph.edges[index];
    const std::int64_t from_here = count_on(edge) + after[edge.to];
    after[edge.from] = std::max(after[edge.from], from_here);
    if (before[edge.from] + from_here <= 0) continue;
    for (const PathGraph::Increment& increment : edge.increments) {
      if (increment.counter >= counters) marked.arms[increment.counter - counters] = true;
    }
  }
  return marked;
}

/// FDL's names hold no character that DOT would need escaped.
class Draftsman {
 public:
  Draftsman(const Family& family, std::optional<std::vector<bool>> features, Vector constraint = {})
      : family_(family),
        flow_(*family.flow),
        features_(std::move(features)),
        constraint_(std::move(constraint)),
        reached_(flow_.steps.size()),
        marked_steps_(flow_.steps.size()) {
    if (features_ && !constraint_.empty()) marked_ = find_marked_paths(flow_, *features_, constraint_);
  }

  Drawing run() && {
    find_drawn_steps();
    drawing_.dot = kPreamble;
    drawing_.has_marked_path = marked_.any;
    draw_edge("start", flow_.entry, marked_.any);
    for (const std::uint32_t index : flow_.order) {
      if (reached_[index]) draw_step(fmt::format("n{}", index), flow_.steps[index], marked_steps_[index]);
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

  void draw_node(const std::string& id, std::string_view label, std::string_view style, bool marked) {
    const std::string mark = marked ? fmt::format(", {}", kOnMarkedPath) : "";
    drawing_.dot += fmt::format("  {} [label=\"{}\", {}{}];\n", id, label, style, mark);
    ++drawing_.nodes;
  }

  void draw_edge(const std::string& from, std::uint32_t to, bool marked, const std::string& label = {},
                 bool dashed = false) {
    reached_[drawn_as_[to]] = true;
    if (marked) marked_steps_[drawn_as_[to]] = true;
    std::string attributes;
    if (!label.empty()) attributes = fmt::format(" [label=\" {}\"{}]", label, dashed ? ", style=dashed" : "");
    if (marked_.any) attributes += fmt::format(" [{}]", marked ? kOnMarkedPath : kOffMarkedPath);
    drawing_.dot += fmt::format("  {} -> n{}{};\n", from, drawn_as_[to], attributes);
  }

  std::string_view counter_style(std::uint32_t counter) const {
    if (constraint_.empty() || constraint_[counter] == 0) return kIncrementStyle;
    return constraint_[counter] > 0 ? kExcessStyle : kBoundStyle;
  }

  void draw_step(const std::string& id, const Flow::Step& step, bool marked) {
    const std::span arms = flow_.arms_of(step);
    if (step.kind == Kind::kDone) {
      draw_node(id, "done", kDoneStyle, marked);
    } else if (step.kind == Kind::kIf) {
      draw_node(id, "if " + arms[0].condition.text(family_.features), kIfStyle, marked);
      draw_edge(id, arms[0].target, marked, "yes", true);
      draw_edge(id, arms[1].target, marked, "no", true);
    } else if (step.kind == Kind::kSwitch) {
      draw_node(id, flow_.names[step.subject], kSwitchStyle, marked);
      for (const Flow::Arm& arm : arms) {
        if (features_ && !arm.condition.holds(*features_)) continue;
        const std::string condition = features_ ? "" : arm.condition.text(family_.features);
        draw_edge(id, arm.target, marked && marked_.arms[&arm - flow_.arms.data()],
                  flow_.names[arm.value] + (condition.empty() ? "" : " if " + condition), !condition.empty());
      }
    } else {
      const bool counts = step.kind == Kind::kIncrement;
      std::string label = (counts ? family_.counters : flow_.names)[step.subject];
      if (step.amount != 1) label += fmt::format(" +{}", step.amount);
      draw_node(id, label, counts ? counter_style(step.subject) : kActionStyle, marked);
      draw_edge(id, step.next, marked);
    }
  }

  const Family& family_;
  const Flow& flow_;
  std::optional<std::vector<bool>> features_;
  Vector constraint_;
  MarkedPaths marked_;
  /// For each step, the first from there that has a shape.
  std::vector<std::uint32_t> drawn_as_;
  std::vector<bool> reached_;
  std::vector<bool> marked_steps_;
  Drawing drawing_;
};

}  // namespace

Drawing draw_family(const Family& family) { return Draftsman(family, std::nullopt).run(); }

Drawing draw_member(const Family& family, const std::vector<std::string>& features, const Vector& constraint) {
  std::vector<bool> on(family.features.size());
  for (const std::string& feature : features) on[feature_index(family, feature)] = true;
  return Draftsman(family, std::move(on), constraint).run();
}

}  // namespace vp::cone
