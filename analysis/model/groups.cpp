#include "analysis/model/groups.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/model/family.h"
#include "common/text.h"

namespace vp::cone {
namespace {

class GroupCompleter {
 public:
  GroupCompleter(Flow& flow, const std::vector<CounterGroup>& groups, std::size_t counter_count)
      : flow_(flow),
        groups_(groups),
        counted_(incremented_counters(flow, counter_count)),
        is_total_(counter_count),
        written_size_(flow.steps.size()) {
    for (const CounterGroup& group : groups) is_total_[group.total] = true;
  }

  void run() {
    for (;;) {
      const CounterGroup* easiest = nullptr;
      for (const CounterGroup& group : groups_) {
        if (difficulty(group) < (easiest != nullptr ? difficulty(*easiest) : kSettled)) easiest = &group;
      }
      if (easiest == nullptr) break;
      settle(*easiest);
    }
    if (flow_.steps.size() != written_size_) flow_.sort_steps();
  }

 private:
  using Kind = Flow::Kind;
  static constexpr int kSettled = 4;

  std::vector<std::uint32_t> silent_parts(const CounterGroup& group) const {
    std::vector<std::uint32_t> parts = group.parts;
    std::erase_if(parts, [this](std::uint32_t part) { return counted_[part]; });
    return parts;
  }

  /// Groups that determine a member go before those that leave a choice, and inner groups before outer ones.
  int difficulty(const CounterGroup& group) const {
    const std::size_t silent = silent_parts(group).size();
    if (counted_[group.total]) return silent == 0 ? kSettled : silent == 1 ? 0 : 1;
    if (silent == 0) return 0;
    return std::any_of(group.parts.begin(), group.parts.end(),
                       [this](std::uint32_t part) { return !counted_[part] && is_total_[part]; })
               ? 3
               : 2;
  }

  void settle(const CounterGroup& group) {
    const std::vector<std::uint32_t> silent = silent_parts(group);
    std::vector<int> signs(counted_.size());
    if (counted_[group.total]) {
      for (const std::uint32_t part : group.parts) signs[part] = counted_[part] ? -1 : 0;
      signs[group.total] = 1;
      follow(signs, silent);
    } else if (silent.empty()) {
      for (const std::uint32_t part : group.parts) signs[part] = 1;
      follow(signs, {group.total});
    } else {
      leave_free(silent.front());
    }
  }

  /// After each increment of a counter that has a sign, adds as much, times the sign, to any one of `followers`.
  void follow(const std::vector<int>& signs, const std::vector<std::uint32_t>& followers) {
    std::vector<std::uint32_t> sites;
    bool subtracts = false;
    for (std::uint32_t index = 0; index < flow_.steps.size(); ++index) {
      const Flow::Step& step = flow_.steps[index];
      if (step.kind != Kind::kIncrement || signs[step.subject] == 0) continue;
      sites.push_back(index);
      subtracts = subtracts || step.amount * signs[step.subject] < 0;
    }
    // What is taken back must come from the follower that got it, so then a path chooses once. The cone is the same.
    const std::uint32_t shared_choice = add_name();
    for (const std::uint32_t site : sites) {
      const Flow::Step step = flow_.steps[site];
      const std::int32_t amount = step.amount * signs[step.subject];
      std::vector<std::uint32_t> targets;
      targets.reserve(followers.size());
      for (const std::uint32_t follower : followers) {
        targets.push_back(
            add_step({.kind = Kind::kIncrement, .amount = amount, .subject = follower, .next = step.next}));
      }
      const std::uint32_t first = add_choice(subtracts ? shared_choice : add_name(), targets, step.next);
      flow_.steps[site].next = first;
    }
    for (const std::uint32_t follower : followers) counted_[follower] = true;
  }

  /// Neither the part nor its total is counted, so the model says nothing of it: it gets a path of its own.
  void leave_free(std::uint32_t part) {
    const std::uint32_t done = add_step({.kind = Kind::kDone});
    const std::uint32_t increment = add_step({.kind = Kind::kIncrement, .subject = part, .next = done});
    flow_.entry = add_choice(add_name(), {flow_.entry, increment}, flow_.entry);
    counted_[part] = true;
  }

  std::uint32_t add_name() {
    flow_.names.emplace_back();
    return static_cast<std::uint32_t>(flow_.names.size() - 1);
  }

  std::uint32_t add_step(Flow::Step step) {
    if (flow_.steps.size() - written_size_ >= kMaxGraphEdges) {
      Origin{.file = flow_.file}.fail(
          fmt::format("the counter groups take the model's graph beyond the limit of {} edges",
                      with_commas(kMaxGraphEdges)),
          "drop the groups whose members the flow never increments");
    }
    step.written = false;
    flow_.steps.push_back(step);
    return static_cast<std::uint32_t>(flow_.steps.size() - 1);
  }

  std::uint32_t add_choice(std::uint32_t property, const std::vector<std::uint32_t>& targets, std::uint32_t next) {
    if (targets.size() == 1) return targets.front();
    const auto first_arm = static_cast<std::uint32_t>(flow_.arms.size());
    for (std::uint32_t value = 0; value < targets.size(); ++value) {
      flow_.arms.push_back({.value = value, .target = targets[value]});
    }
    return add_step({.kind = Kind::kSwitch,
                     .subject = property,
                     .next = next,
                     .first_arm = first_arm,
                     .arm_count = static_cast<std::uint32_t>(targets.size())});
  }

  Flow& flow_;
  const std::vector<CounterGroup>& groups_;
  std::vector<bool> counted_;
  std::vector<bool> is_total_;
  std::size_t written_size_;
};

}  // namespace

std::vector<bool> incremented_counters(const Flow& flow, std::size_t counter_count) {
  std::vector<bool> incremented(counter_count);
  for (const Flow::Step& step : flow.steps) {
    if (step.written && step.kind == Flow::Kind::kIncrement) incremented[step.subject] = true;
  }
  return incremented;
}

void count_silent_members(Flow& flow, const std::vector<CounterGroup>& groups, std::size_t counter_count) {
  GroupCompleter(flow, groups, counter_count).run();
}

std::vector<bool> modelled_counters(const Family& family) {
  std::vector<bool> modelled = incremented_counters(*family.flow, family.counters.size());
  for (const CounterGroup& group : family.groups) modelled[group.total] = true;
  return modelled;
}

}  // namespace vp::cone
