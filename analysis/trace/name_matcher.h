#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/trace/event_map.h"

namespace vp::cone {

/// Finds a model's counters among the names of events or columns. The closest spelling wins: the same text, then
/// another letter case, other punctuation, added modifiers such as ":u", and last an added PMU.
class NameMatcher {
 public:
  /// For each counter, indices into the names: none if it is absent, and several only for a name that is repeated or
  /// that perf split by PMU.
  using Matches = std::vector<std::vector<std::size_t>>;

  /// `source` is for messages.
  NameMatcher(const std::vector<std::string>& counters, const EventMap& map, std::string source);

  const std::vector<std::string>& counters() const { return counters_; }
  bool is_wanted(std::string_view name) const { return !candidates(name).empty(); }

  /// Throws InputError if there are two equally good choices.
  Matches match(const std::vector<std::string>& names) const;

  /// For when all names are known. Throws InputError if a mapped event or every counter is absent; returns warnings.
  std::vector<std::string> review(const std::vector<std::string>& names, const Matches& matches) const;

  [[noreturn]] void fail_ambiguous(std::size_t counter, const std::string& one, const std::string& other) const;
  [[noreturn]] void fail_none_found(const std::vector<std::string>& names, std::vector<std::string> notes = {}) const;

 private:
  struct Candidate {
    std::size_t counter;
    /// 0 for the same text.
    int distance;
  };

  std::vector<Candidate> candidates(std::string_view name) const;
  std::vector<Candidate> claimants(const std::string& name) const;
  std::string suggest_map(std::size_t counter, const std::vector<std::string>& names) const;

  std::vector<std::string> counters_;
  std::string source_;
  /// For each counter, the name to look for, and whether the map gave it.
  std::vector<std::string> wanted_;
  std::vector<bool> mapped_;
  std::unordered_multimap<std::string, std::size_t> counters_by_folded_name_;
};

}  // namespace vp::cone
