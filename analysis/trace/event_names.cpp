#include "analysis/trace/event_names.h"

#include <utility>

namespace vp::cone {

std::optional<std::size_t> EventNames::index(std::string_view name) {
  if (const auto known = indices_.find(name); known != indices_.end()) return known->second;
  const bool wanted = matcher_.is_wanted(name);
  if (names_.size() >= kMaxNames && !wanted) return std::nullopt;
  indices_.emplace(name, names_.size());
  names_.emplace_back(name);
  wanted_.push_back(wanted);
  has_new_names_ |= wanted;
  return names_.size() - 1;
}

void EventNames::match() {
  if (!std::exchange(has_new_names_, false)) return;
  NameMatcher::Matches matches = matcher_.match(names_);
  for (const NameMatcher::Input& input : matcher_.inputs()) {
    const std::vector<std::size_t>& before = matches_[input.index];
    if (before.empty()) continue;
    // A term loses its name only to the name of its whole sum.
    const std::size_t now = matches[matches[input.index].empty() ? input.counter : input.index].front();
    if (before.front() != now) matcher_.fail_ambiguous(input.index, names_[before.front()], names_[now]);
  }
  matches_ = std::move(matches);
}

}  // namespace vp::cone
