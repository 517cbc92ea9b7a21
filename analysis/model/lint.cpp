#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "analysis/model/family.h"
#include "analysis/model/flow.h"
#include "analysis/model/paths.h"
#include "analysis/model/split.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {
namespace {

constexpr std::size_t kMostWarnings = 20;

class Linter {
 public:
  Linter(const Family& family, const Model& model) : family_(family), flow_(*family.flow), model_(model) {}

  std::vector<std::string> run() && {
    check_defines();
    check_groups();
    check_reachability();
    check_actions();
    check_letter_case();
    check_features();
    if (is_full())
      warnings_.push_back(fmt::format("{}: note: lint stops at {} warnings\n", family_.name, kMostWarnings));
    return std::move(warnings_);
  }

 private:
  using Kind = Flow::Kind;

  bool is_full() const { return warnings_.size() >= kMostWarnings; }
  std::string quoted(std::uint32_t name) const { return in_quotes(flow_.names[name]); }

  /// A warning looks like an error, and an Origin draws its caret only by throwing one.
  void warn(const Origin& origin, const std::string& cause, std::string hint, std::vector<std::string> notes = {}) {
    constexpr std::string_view kError = ": error: ";
    try {
      origin.fail(cause, std::move(hint), std::move(notes));
    } catch (const InputError& error) {
      std::string text = format_error(error);
      warnings_.push_back(text.replace(text.find(kError, error.details().where.size()), kError.size(), ": warning: "));
    }
  }

  void check_defines() {
    for (const std::string& name : flow_.unused_defines) {
      if (is_full()) return;
      warn({.file = flow_.file}, fmt::format("no ifdef asks for {}", in_quotes(name)),
           "check the name after -D; to turn a feature on, use --feature");
    }
  }

  /// A note on a path whose product with the weights is positive; empty if there is none.
  std::string path_above_zero(const std::vector<double>& weights) const {
    const BestPath<double> path = best_path(model_, weights);
    if (path.value <= 0) return {};
    const std::vector<std::string> decisions = decisions_along(model_, path.edges);
    return decisions.empty() ? "its only path" : "the path " + name_list(decisions);
  }

  std::string breach_of(const CounterGroup& group) const {
    std::vector<double> weights(model_.counters.size());
    for (const double sign : {1.0, -1.0}) {
      weights[group.total] = sign;
      for (const std::uint32_t part : group.parts) weights[part] = -sign;
      const std::string path = path_above_zero(weights);
      if (!path.empty()) return fmt::format("the total is {} than its parts on {}", sign > 0 ? "more" : "less", path);
    }
    // A part that is worked out from the others can come out negative.
    for (const std::uint32_t part : group.parts) {
      if (!can_fall_[part]) continue;
      std::fill(weights.begin(), weights.end(), 0);
      weights[part] = -1;
      if (const std::string path = path_above_zero(weights); !path.empty())
        return "the total is less than its parts on " + path;
    }
    return {};
  }

  void check_groups() {
    can_fall_.resize(family_.counters.size());
    for (const Flow::Step& step : flow_.steps) {
      if (step.kind == Kind::kIncrement && step.amount < 0) can_fall_[step.subject] = true;
    }
    for (std::size_t index = 0; index < family_.groups.size() && !is_full(); ++index) {
      const CounterGroup& group = family_.groups[index];
      const std::string breach = breach_of(group);
      if (breach.empty()) continue;
      warn(flow_.origin(flow_.group_spans[index]),
           fmt::format("the flow does not imply the group {}", in_quotes(family_.counters[group.total])),
           "a group increments nothing: give the total and the part an 'incr' each", {breach});
    }
  }

  void check_reachability() {
    std::vector<bool> taken(flow_.arms.size(), true);
    try {
      taken = arms_taken(flow_);
    } catch (const InputError&) {
      // All members together can be beyond the limit though the one in use is not. Then every arm counts as taken.
    }
    std::vector<bool> reached(flow_.steps.size());
    std::vector<bool> reported(flow_.steps.size());
    reached[flow_.entry] = true;
    for (const std::uint32_t index : flow_.order) {
      const Flow::Step& step = flow_.steps[index];
      if (!reached[index] || step.kind == Kind::kDone) continue;
      if (step.arm_count == 0) reached[step.next] = true;
      for (std::uint32_t arm = step.first_arm; arm < step.first_arm + step.arm_count; ++arm) {
        if (taken[arm]) reached[flow_.arms[arm].target] = true;
        if (taken[arm] || !step.written || is_full()) continue;
        reported[flow_.arms[arm].target] = true;
        warn_of_arm(step, flow_.arms[arm]);
      }
    }
    for (const Flow::Label& label : flow_.labels) {
      if (reached[label.step] || is_full()) continue;
      reported[label.step] = true;
      warn(flow_.origin(label.where), fmt::format("the label {} is unreachable", quoted(label.name)),
           "go there with 'next', or remove it");
    }
    bool previous_reached = true;
    for (std::size_t index = 0; index < flow_.steps.size() && !is_full(); ++index) {
      if (!flow_.steps[index].written) continue;
      if (previous_reached && !reached[index] && !reported[index]) {
        warn(flow_.origin(flow_.steps[index].where), "this statement is unreachable",
             "every path has jumped or ended before it: move or remove it");
      }
      previous_reached = reached[index];
    }
  }

  void warn_of_arm(const Flow::Step& step, const Flow::Arm& arm) {
    std::vector<std::string> notes;
    for (const Flow::Step& other : flow_.steps) {
      if (other.kind != Kind::kSwitch || other.subject != step.subject || &other == &step) continue;
      notes.push_back(fmt::format("a path decides {} only once, and there is also a switch on it on line {}",
                                  quoted(step.subject), flow_.origin(other.where).line));
      break;
    }
    warn(flow_.origin(arm.where), fmt::format("the arm {} is unreachable", quoted(arm.value)),
         "if the two switches share the property by mistake, rename one; else remove the arm", notes);
  }

  void check_actions() {
    if (flow_.declared_actions.empty()) return;
    std::unordered_set known(flow_.declared_actions.begin(), flow_.declared_actions.end());
    for (const Flow::Step& step : flow_.steps) {
      if (step.kind != Kind::kAction || is_full() || !known.insert(step.subject).second) continue;
      warn(flow_.origin(step.where), fmt::format("the action {} is not in ACTIONS", quoted(step.subject)),
           "declare it there, or correct its name");
    }
  }

  void check_letter_case() {
    for (const Kind kind : {Kind::kSwitch, Kind::kIncrement}) {
      const std::vector<std::string>& names = kind == Kind::kSwitch ? flow_.names : family_.counters;
      std::vector<bool> seen(names.size());
      std::unordered_map<std::string, std::uint32_t> first_spelling;
      for (const Flow::Step& step : flow_.steps) {
        if (step.kind != kind || !step.written || seen[step.subject] || is_full()) continue;
        seen[step.subject] = true;
        const auto [first, is_new] = first_spelling.try_emplace(lower_case(names[step.subject]), step.subject);
        if (is_new) continue;
        warn(flow_.origin(step.where),
             fmt::format("{} and {} are two different {}", in_quotes(names[step.subject]),
                         in_quotes(names[first->second]), kind == Kind::kSwitch ? "properties" : "counters"),
             "if they are meant to be one, use the same letter case");
      }
    }
  }

  void check_features() {
    std::vector<bool> used(family_.features.size());
    for (const Flow::Arm& arm : flow_.arms) {
      for (const std::vector<Condition::Term>& terms : arm.condition.alternatives) {
        for (const Condition::Term term : terms) used[term.feature] = true;
      }
    }
    for (std::size_t index = 0; index < used.size() && !is_full(); ++index) {
      if (used[index]) continue;
      warn(flow_.origin(flow_.feature_spans[index]),
           fmt::format("the feature {} changes nothing", in_quotes(family_.features[index])),
           "test it with 'if', or remove it");
    }
  }

  const Family& family_;
  const Flow& flow_;
  const Model& model_;
  std::vector<bool> can_fall_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> lint(const Family& family, const Model& model) { return Linter(family, model).run(); }

}  // namespace vp::cone
