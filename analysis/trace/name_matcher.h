#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/trace/event_map.h"
#include "analysis/trace/no_counters.h"

namespace vp::cone {

/// Finds a model's counters among the names of events or columns. The closest spelling wins: the same text, then
/// another letter case, other punctuation, added modifiers such as ":u", and last an added PMU.
///
/// Each name that it looks for is an input. The first inputs are the counters' own, and the terms of sums follow.
class NameMatcher {
 public:
  /// For each input, indices into the names: none if it is absent, and several only for a name that is repeated or
  /// that perf split by PMU.
  using Matches = std::vector<std::vector<std::size_t>>;

  struct Input {
    std::string name;
    std::size_t index = 0;
    std::size_t counter = 0;
    std::int64_t weight = 1;
    /// Whether the map gave the name.
    bool mapped = false;
  };

  /// `source` is for messages.
  NameMatcher(const std::vector<std::string>& counters, const EventMap& map, std::string source);

  const std::vector<std::string>& counters() const { return counters_; }
  const std::vector<Input>& inputs() const { return inputs_; }
  bool is_wanted(std::string_view name) const { return !candidates(name).empty(); }

  /// Throws InputError if there are two equally good choices.
  Matches match(const std::vector<std::string>& names) const;

  /// The inputs that add up to a counter: its own, unless the data lack that name and it reads as a sum.
  std::span<const Input> terms(std::size_t counter, const Matches& matches) const {
    const std::size_t count = first_term_[counter + 1] - first_term_[counter];
    const bool whole = count == 0 || !matches[counter].empty();
    return std::span(inputs_).subspan(whole ? counter : first_term_[counter], whole ? 1 : count);
  }

  /// Whether the data lack this term of a sum, but have another.
  bool is_left_out(const Input& term, const Matches& matches) const;

  /// For when all names are known. Throws InputError, with the `notes`, if a mapped event or every counter is absent;
  /// returns warnings. With `omits_zeros`, a term that is left out gets only a warning.
  std::vector<std::string> review(const std::vector<std::string>& names, const Matches& matches,
                                  const std::vector<std::string>& notes = {}, bool omits_zeros = false) const;
  /// After review(): for each counter, its name or its sum as the data spell it; empty if they lack it.
  std::vector<std::string> events(const std::vector<std::string>& names, const Matches& matches) const;

  [[noreturn]] void fail_ambiguous(std::size_t input, const std::string& one, const std::string& other) const;
  [[noreturn]] void fail_none_found(const std::vector<std::string>& names, std::vector<std::string> notes = {}) const;

 private:
  struct Candidate {
    std::size_t input;
    /// 0 for the same text.
    int distance;
  };

  bool is_term(std::size_t input) const { return input >= counters_.size(); }
  std::vector<Candidate> candidates(std::string_view name) const;
  std::vector<Candidate> claimants(const std::string& name) const;
  InputError absent_error(const Input& input, const std::vector<std::string>& names,
                          std::vector<std::string> notes) const;

  std::vector<std::string> counters_;
  std::string source_;
  std::vector<Input> inputs_;
  /// For each counter, and one beyond: where the terms of its sum start among the inputs.
  std::vector<std::size_t> first_term_;
  std::unordered_multimap<std::string, std::size_t> inputs_by_folded_name_;
};

}  // namespace vp::cone
