#include "analysis/model/split.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "analysis/model/budget.h"
#include "analysis/model/family.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {
namespace {

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
// Each byte that the split stores is a step, so this bounds its memory as well as its time.
constexpr std::uint64_t kMaxSplitSteps = 512U << 20U;

/// Walks the flow once for each step and each set of earlier decisions that can still be tested from there.
class Splitter {
 public:
  /// Without `features`, every condition can go either way.
  Splitter(const Flow& flow, const std::vector<bool>* features)
      : flow_(flow), features_(features), taken_(flow.arms.size()) {}

  void run() {
    try {
      find_shortcuts();
      find_live_properties();
      walk();
    } catch (const Budget::Exhausted&) {
      fail_too_large(fmt::format("{} MiB", kMaxSplitSteps >> 20U));
    }
  }

  PathGraph take_graph() { return std::move(graph_); }
  std::vector<bool> take_arms_taken() { return std::move(taken_); }

 private:
  using Kind = Flow::Kind;
  /// Properties and their values, sorted.
  using Decisions = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  [[noreturn]] void fail_too_large(const std::string& limit) const {
    Origin{.file = flow_.file}.fail(
        "the model's graph is larger than the limit of " + limit,
        "test each property again soon after it is decided, or give independent decisions different names",
        {"the graph has a copy of a statement for each combination of earlier decisions that are tested after it"});
  }

  bool is_open(const Flow::Arm& arm) const { return open_[&arm - flow_.arms.data()]; }

  /// Finds for each step the first one from there that counts, branches or ends.
  void find_shortcuts() {
    for (const Flow::Arm& arm : flow_.arms) open_.push_back(features_ == nullptr || arm.condition.holds(*features_));
    shortcut_.resize(flow_.steps.size());
    position_.resize(flow_.steps.size());
    entries_.resize(flow_.steps.size());
    for (auto position = static_cast<std::uint32_t>(flow_.order.size()); position-- > 0;) {
      const std::uint32_t index = flow_.order[position];
      const Flow::Step& step = flow_.steps[index];
      position_[index] = position;
      if (step.kind == Kind::kPass || step.kind == Kind::kAction) {
        shortcut_[index] = shortcut_[step.next];
      } else if (step.kind == Kind::kIf && features_ != nullptr) {
        const std::span arms = flow_.arms_of(step);
        shortcut_[index] = shortcut_[arms[is_open(arms[0]) ? 0 : 1].target];
      } else {
        shortcut_[index] = index;
        for (const std::uint32_t next : flow_.successors(step)) ++entries_[shortcut_[next]];
      }
    }
  }

  /// Finds for each step a row of bits: the properties, of those with several switches, that it can lead to a test of.
  void find_live_properties() {
    std::vector<std::uint32_t> tests(flow_.names.size());
    bit_of_.assign(flow_.names.size(), kNone);
    std::uint32_t bits = 0;
    for (const Flow::Step& step : flow_.steps) {
      if (step.kind == Kind::kSwitch && ++tests[step.subject] == 2) bit_of_[step.subject] = bits++;
    }
    const std::size_t width = (bits + 63) / 64;
    live_.assign(width, 0);
    row_of_.assign(flow_.steps.size(), 0);
    for (auto index = flow_.order.rbegin(); index != flow_.order.rend(); ++index) {
      const Flow::Step& step = flow_.steps[*index];
      if (shortcut_[*index] != *index || step.kind == Kind::kDone) continue;
      if (step.kind == Kind::kIncrement) {
        row_of_[*index] = row_of_[shortcut_[step.next]];
        continue;
      }
      budget_.spend(sizeof(std::uint64_t) * width * step.arm_count);
      const std::size_t row = row_of_[*index] = live_.size();
      live_.resize(row + width);
      for (const Flow::Arm& arm : flow_.arms_of(step)) {
        if (!is_open(arm)) continue;
        const std::size_t later = row_of_[shortcut_[arm.target]];
        for (std::size_t word = 0; word < width; ++word) live_[row + word] |= live_[later + word];
      }
      const std::uint32_t bit = step.kind == Kind::kSwitch ? bit_of_[step.subject] : kNone;
      if (bit != kNone) live_[row + bit / 64] |= std::uint64_t{1} << (bit % 64);
    }
  }

  bool is_live(std::uint32_t property, std::uint32_t step) const {
    const std::uint32_t bit = bit_of_[property];
    return bit != kNone && (live_[row_of_[step] + bit / 64] >> (bit % 64) & 1U) != 0;
  }

  /// Nodes get an id when first reached, and their number when left, which happens in the order of the flow.
  void walk() {
    graph_.nodes = 1;
    add_edge(kNone, flow_.entry, {}, {});
    while (!frontier_.empty()) {
      const auto node = frontier_.extract(frontier_.begin());
      const auto& [position, decisions] = node.key();
      number_[node.mapped()] = graph_.nodes++;
      leave(node.mapped(), flow_.order[position], decisions);
    }
    for (PathGraph::Edge& edge : graph_.edges) edge.to = edge.to == kNone ? graph_.nodes : number_[edge.to];
    ++graph_.nodes;
  }

  void leave(std::uint32_t node, std::uint32_t index, const Decisions& decisions) {
    const Flow::Step& step = flow_.steps[index];
    if (step.kind == Kind::kIncrement) {
      return add_edge(node, step.next, decisions, {.decision = {}, .increments = {{step.subject, step.amount}}});
    }
    const std::span arms = flow_.arms_of(step);
    budget_.spend(arms.size());
    if (std::none_of(arms.begin(), arms.end(), [this](const Flow::Arm& arm) { return is_open(arm); })) {
      flow_.origin(step.where)
          .fail(fmt::format("with these features, the switch on {} has no arm", in_quotes(flow_.names[step.subject])),
                "give it an arm without a condition, or put it in an 'if'");
    }
    for (const Flow::Arm& arm : arms) {
      if (!is_open(arm)) continue;
      taken_[&arm - flow_.arms.data()] = true;
      Decisions extended = decisions;
      PathGraph::Edge edge;
      if (step.kind == Kind::kSwitch) {
        const std::pair decision{step.subject, arm.value};
        extended.insert(std::lower_bound(extended.begin(), extended.end(), decision), decision);
        if (step.written) edge.decision = flow_.names[step.subject] + "=" + flow_.names[arm.value];
      }
      add_edge(node, arm.target, std::move(extended), std::move(edge));
    }
  }

  /// Extends the edge from `index` up to an open decision, the end, or increments that other edges share.
  void add_edge(std::uint32_t node, std::uint32_t index, Decisions decisions, PathGraph::Edge edge) {
    budget_.spend(sizeof(Decisions::value_type) * decisions.size() + edge.decision.size());
    for (;;) {
      budget_.spend(sizeof(PathGraph::Increment));
      index = shortcut_[index];
      const Flow::Step& step = flow_.steps[index];
      if (step.kind == Kind::kIncrement && entries_[index] <= 1) {
        edge.increments.push_back({step.subject, step.amount});
        index = step.next;
        continue;
      }
      if (step.kind != Kind::kSwitch) break;
      const auto decided = std::lower_bound(decisions.begin(), decisions.end(), std::pair{step.subject, 0U});
      if (decided == decisions.end() || decided->first != step.subject) break;
      const std::span arms = flow_.arms_of(step);
      budget_.spend(arms.size());
      const auto arm = std::find_if(arms.begin(), arms.end(), [&](const Flow::Arm& each) {
        return each.value == decided->second && is_open(each);
      });
      if (arm == arms.end() && features_ == nullptr) return;
      if (arm == arms.end()) fail_without_arm(step, decided->second, node, edge);
      taken_[&*arm - flow_.arms.data()] = true;
      index = arm->target;
    }
    edge.from = graph_.nodes - 1;
    edge.to = flow_.steps[index].kind == Kind::kDone ? kNone : reach(node, index, std::move(decisions));
    if (graph_.edges.size() == kMaxGraphEdges) fail_too_large(with_commas(kMaxGraphEdges) + " edges");
    graph_.edges.push_back(std::move(edge));
  }

  std::uint32_t reach(std::uint32_t from, std::uint32_t index, Decisions decisions) {
    std::erase_if(decisions, [&](const auto& decision) { return !is_live(decision.first, index); });
    const auto [entry, is_new] = frontier_.try_emplace({position_[index], std::move(decisions)}, number_.size());
    if (is_new) {
      number_.push_back(0);
      arrival_.emplace_back(from, graph_.edges.size());
    }
    return entry->second;
  }

  [[noreturn]] void fail_without_arm(const Flow::Step& step, std::uint32_t value, std::uint32_t node,
                                     const PathGraph::Edge& last) const {
    std::vector<std::string> path = {last.decision};
    for (; node != kNone; node = arrival_[node].first) path.push_back(graph_.edges[arrival_[node].second].decision);
    std::erase(path, "");
    std::reverse(path.begin(), path.end());
    flow_.origin(step.where)
        .fail(fmt::format("the switch on {} has no arm for {}, which was decided earlier",
                          in_quotes(flow_.names[step.subject]), in_quotes(flow_.names[value])),
              "add that arm or, if this is a separate decision, give the property another name",
              {"the path here is " + name_list(path)});
  }

  const Flow& flow_;
  const std::vector<bool>* features_;
  Budget budget_{kMaxSplitSteps};
  // For each arm.
  std::vector<bool> open_;
  std::vector<bool> taken_;
  // For each step.
  std::vector<std::uint32_t> shortcut_;
  std::vector<std::uint32_t> position_;
  std::vector<std::uint32_t> entries_;
  std::vector<std::size_t> row_of_;
  // For each name.
  std::vector<std::uint32_t> bit_of_;
  std::vector<std::uint64_t> live_;
  // For each node id: its number, and the node and edge by which it was first reached.
  std::vector<std::uint32_t> number_;
  std::vector<std::pair<std::uint32_t, std::size_t>> arrival_;
  std::map<std::pair<std::uint32_t, Decisions>, std::uint32_t> frontier_;
  PathGraph graph_;
};

}  // namespace

PathGraph split_flow(const Flow& flow, const std::vector<bool>& features) {
  Splitter splitter(flow, &features);
  splitter.run();
  return splitter.take_graph();
}

std::vector<bool> arms_taken(const Flow& flow) {
  Splitter splitter(flow, nullptr);
  splitter.run();
  return splitter.take_arms_taken();
}

}  // namespace vp::cone
