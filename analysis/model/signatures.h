#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/model/budget.h"
#include "analysis/model/paths.h"

namespace vp::cone {

inline constexpr std::size_t kMaxSignatures = 1'000'000;

/// Distinct signatures in lexicographic order, packed into a few bits per counter.
class SignatureSet {
 public:
  /// Where a counter's value lies in a packed signature, and what was added to make it non-negative.
  struct Field {
    std::size_t word = 0;
    unsigned shift = 0;
    std::uint64_t mask = 0;
    std::int64_t bias = 0;
  };

  SignatureSet(std::vector<Field> fields, std::size_t width, std::vector<std::uint64_t> words);

  std::size_t size() const { return words_.size() / width_; }
  Signature operator[](std::size_t index) const;

 private:
  std::vector<Field> fields_;
  std::size_t width_;
  std::vector<std::uint64_t> words_;
};

/// The signatures of all paths, the zero one included. No value if there are more than `limit`.
std::optional<SignatureSet> distinct_signatures(const Model& model, std::size_t limit = kMaxSignatures);
std::optional<SignatureSet> distinct_signatures(const Model& model, std::size_t limit, Budget& budget);

}  // namespace vp::cone
