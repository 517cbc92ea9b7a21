#include "platform/instruments/hotspots/call_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "common/text.h"

namespace vp {

void CallTree::reach(const Events& counts) {
  reached_ = counts;
  step_has_closed_ = false;
}

void CallTree::settle() {
  if (stack_.empty()) return;
  Path& path = paths_[stack_.back()];
  Function& function = functions_[path.function];
  const auto from = static_cast<Cycle>(settled_.cycles);
  const auto to = static_cast<Cycle>(reached_.cycles);
  const auto within = [from, to](Cycle begin, Cycle end) {
    return std::clamp(end, from, to) - std::clamp(begin, from, to);
  };
  path.cycles += to - from;
  function.own = function.own + (reached_ - settled_);
  function.measured += within(region_begin_, region_end_);
  function.since_region += within(region_end_, kNever);
  settled_ = reached_;
}

void CallTree::open(Label label, Cycle cycle) {
  // A call begins when its first instruction commits, as the profiler's does. What takes the place of another function
  // begins where that ended.
  if (!step_has_closed_) settle();
  resume(label, cycle);
  ++functions_[paths_[stack_.back()].function].calls;
}

void CallTree::resume(Label label, Cycle /*cycle*/) {
  const std::size_t index = function_named(label.name);
  Function& function = functions_[index];
  if (function.open_calls++ == 0) function.entered_at = settled_;
  stack_.push_back(path_to(index, stack_.empty() ? kRoot : stack_.back()));
}

void CallTree::close(Cycle /*cycle*/) {
  Function& function = functions_[paths_[stack_.back()].function];
  if (--function.open_calls == 0) function.total = function.total + (settled_ - function.entered_at);
  stack_.pop_back();
  step_has_closed_ = true;
}

void CallTree::set_region(Cycle begin, Cycle end) {
  if (begin == region_begin_ && end == region_end_) return;
  for (Function& function : functions_) {
    function.measured = begin == region_begin_ ? function.measured + function.since_region : 0;
    function.since_region = 0;
  }
  region_begin_ = begin;
  region_end_ = end;
}

std::vector<CallTree::Function> CallTree::ranked() const {
  std::vector<Function> called;
  std::ranges::copy_if(functions_, std::back_inserter(called),
                       [](const Function& one) { return one.calls != 0 || one.total.cycles != 0; });
  std::ranges::sort(called, [](const Function& one, const Function& other) {
    return std::tie(other.own.cycles, one.name) < std::tie(one.own.cycles, other.name);
  });
  return called;
}

void CallTree::write_folded(const std::string& root, OutputFile& file) const {
  constexpr std::size_t kLongestName = 400;
  std::vector<std::string> names;
  names.reserve(functions_.size());
  for (const Function& function : functions_) {
    // The format has no quoting.
    std::ranges::replace(names.emplace_back(printable(function.name, kLongestName)), ';', ':');
  }
  for (std::size_t index = 0; index < paths_.size(); ++index) {
    if (paths_[index].cycles == 0) continue;
    std::string line;
    for (std::size_t at = index; at != kRoot; at = paths_[at].parent) line.insert(0, ';' + names[paths_[at].function]);
    file.write(fmt::format("{}{} {}\n", root, line, paths_[index].cycles));
  }
}

std::size_t CallTree::function_named(std::string_view name) {
  if (name.empty()) name = "[unknown]";
  if (const auto known = by_pointer_.find(name.data()); known != by_pointer_.end()) return known->second;
  const auto [named, is_new] = by_name_.try_emplace(name, functions_.size());
  if (is_new) functions_.push_back({.name = std::string(name)});
  return by_pointer_[name.data()] = named->second;
}

std::size_t CallTree::path_to(std::size_t function, std::size_t parent) {
  constexpr std::size_t kMostPaths = 20'000;
  constexpr std::size_t kLongestPath = 100;
  // A function that calls itself is one frame.
  if (paths_[parent].function == function) return parent;
  if (!paths_[parent].callees.contains(function) &&
      (paths_.size() >= kMostPaths || paths_[parent].length >= kLongestPath)) {
    parent = kOtherCallers;
  }
  const auto [callee, is_new] = paths_[parent].callees.try_emplace(function, paths_.size());
  const std::size_t path = callee->second;
  if (is_new) paths_.push_back({.parent = parent, .function = function, .length = paths_[parent].length + 1});
  return path;
}

}  // namespace vp
