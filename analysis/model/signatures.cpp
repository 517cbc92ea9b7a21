#include "analysis/model/signatures.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace vp::cone {
namespace {

using PackedRows = std::vector<std::uint64_t>;

/// The most that `sign` times the counter can rise along one path.
std::int64_t greatest_rise(const PathGraph& graph, std::uint32_t counter, std::int64_t sign, Budget& budget) {
  std::vector<std::int64_t> rise(graph.nodes);
  for (const PathGraph::Edge& edge : graph.edges) {
    budget.spend(4 + edge.increments.size());
    std::int64_t sum = rise[edge.from];
    for (const PathGraph::Increment& increment : edge.increments) {
      if (increment.counter == counter) sum += std::max<std::int64_t>(sign * increment.amount, 0);
    }
    rise[edge.to] = std::max(rise[edge.to], sum);
  }
  return rise.back();
}

/// No field can carry into another, so adding to packed rows adds to signatures and keeps their order.
std::vector<SignatureSet::Field> lay_out_fields(const Model& model, Budget& budget) {
  std::vector<bool> falls(model.counters.size());
  for (const PathGraph::Edge& edge : model.graph.edges) {
    for (const auto& [counter, amount] : edge.increments) falls[counter] = falls[counter] || amount < 0;
  }
  std::vector<SignatureSet::Field> fields;
  std::size_t word = 0;
  unsigned free_bits = 64;
  for (std::uint32_t counter = 0; counter < model.counters.size(); ++counter) {
    const std::int64_t bias = falls[counter] ? greatest_rise(model.graph, counter, -1, budget) : 0;
    const auto range = static_cast<std::uint64_t>(bias + greatest_rise(model.graph, counter, 1, budget));
    const auto bits = static_cast<unsigned>(std::bit_width(range | 1U));
    if (bits > free_bits) {
      ++word;
      free_bits = 64;
    }
    free_bits -= bits;
    fields.push_back({.word = word, .shift = free_bits, .mask = (std::uint64_t{1} << bits) - 1, .bias = bias});
  }
  return fields;
}

/// The union of `rows` with each of `others` plus `offset`. All are sorted.
PackedRows merge_shifted(const PackedRows& rows, const PackedRows& others, const PackedRows& offset) {
  const auto width = static_cast<std::ptrdiff_t>(offset.size());
  PackedRows merged;
  merged.reserve(rows.size() + others.size());
  PackedRows shifted(offset.size());
  auto row = rows.begin();
  for (auto other = others.begin(); other != others.end(); other += width) {
    std::transform(offset.begin(), offset.end(), other, shifted.begin(), std::plus());
    const auto first = row;
    while (row != rows.end() && std::lexicographical_compare(row, row + width, shifted.begin(), shifted.end()))
      row += width;
    merged.insert(merged.end(), first, row);
    if (row != rows.end() && std::equal(shifted.begin(), shifted.end(), row)) row += width;
    merged.insert(merged.end(), shifted.begin(), shifted.end());
  }
  merged.insert(merged.end(), row, rows.end());
  return merged;
}

}  // namespace

SignatureSet::SignatureSet(std::vector<Field> fields, std::size_t width, std::vector<std::uint64_t> words)
    : fields_(std::move(fields)), width_(width), words_(std::move(words)) {}

Signature SignatureSet::operator[](std::size_t index) const {
  Signature signature;
  signature.reserve(fields_.size());
  for (const Field& field : fields_) {
    const std::uint64_t biased = words_[index * width_ + field.word] >> field.shift & field.mask;
    signature.push_back(static_cast<std::int64_t>(biased) - field.bias);
  }
  return signature;
}

std::optional<SignatureSet> distinct_signatures(const Model& model, std::size_t limit) {
  Budget unlimited(std::numeric_limits<std::uint64_t>::max());
  return distinct_signatures(model, limit, unlimited);
}

std::optional<SignatureSet> distinct_signatures(const Model& model, std::size_t limit, Budget& budget) {
  // Dearer than its time alone, so that a budget also bounds the memory.
  constexpr std::uint64_t kStepsPerWord = 32;
  std::vector<SignatureSet::Field> fields = lay_out_fields(model, budget);
  const std::size_t width = fields.empty() ? 1 : fields.back().word + 1;
  const auto add = [&fields](PackedRows& row, std::size_t counter, std::int64_t amount) {
    row[fields[counter].word] += static_cast<std::uint64_t>(amount) << fields[counter].shift;
  };

  // For each node, the signatures of the paths up to it.
  std::vector<PackedRows> prefixes(model.graph.nodes);
  prefixes[0].resize(width);
  for (std::size_t counter = 0; counter < fields.size(); ++counter) add(prefixes[0], counter, fields[counter].bias);
  std::uint32_t finished = 0;
  for (const PathGraph::Edge& edge : model.graph.edges) {
    for (; finished < edge.from; ++finished) prefixes[finished] = PackedRows();
    PackedRows offset(width);
    for (const auto& [counter, amount] : edge.increments) add(offset, counter, amount);
    budget.spend(kStepsPerWord * (prefixes[edge.to].size() + prefixes[edge.from].size()));
    prefixes[edge.to] = merge_shifted(prefixes[edge.to], prefixes[edge.from], offset);
    // Distinct prefixes stay distinct when the same rest of a path is added to each.
    if (prefixes[edge.to].size() / width > limit) return std::nullopt;
  }
  return SignatureSet(std::move(fields), width, std::move(prefixes.back()));
}

}  // namespace vp::cone
