#include "analysis/check/observation.h"

#include <algorithm>
#include <stdexcept>

namespace vp::cone {

bool has_all(const CounterSet& set, const CounterSet& wanted) {
  return std::ranges::equal(set, wanted, [](bool has, bool wants) { return has || !wants; });
}

CounterSet counters_of(const Vector& row) {
  CounterSet counters(row.size());
  for (std::size_t counter = 0; counter < row.size(); ++counter) counters[counter] = row[counter] != 0;
  return counters;
}

Observation::Observation(std::size_t counters) : columns_(counters), present_(counters) {}

void Observation::Column::add(std::uint64_t value) {
  if (++count == 1) origin = value;
  total += value;
  const double offset = value >= origin ? static_cast<double>(value - origin) : -static_cast<double>(origin - value);
  const double step = offset - mean;
  mean += step / static_cast<double>(count);
  squares += step * (offset - mean);
}

void Observation::Group::absorb(const Group& other) {
  for (std::size_t counter = 0; counter < sums.size(); ++counter) {
    counters[counter] = counters[counter] && other.counters[counter];
    sums[counter] += other.sums[counter];
  }
  samples += other.samples;
  starts += other.starts;
}

Observation::Group& Observation::group_for(Block& block, const CounterSet& counters) {
  const auto found = std::ranges::find(block, counters, &Group::counters);
  return found != block.end() ? *found : block.emplace_back(Group{counters, std::vector<Sum>(counters.size())});
}

/// The smallest group joins the one with which the fewest counts are lost.
void Observation::limit_groups(Block& block) {
  while (block.size() > kMaxGroups) {
    const auto smallest = std::ranges::min_element(block, {}, &Group::samples);
    const Group joining = std::move(*smallest);
    block.erase(smallest);
    std::ranges::min_element(block, {}, [&](const Group& group) {
      std::uint64_t lost = 0;
      for (std::size_t counter = 0; counter < group.counters.size(); ++counter) {
        if (group.counters[counter] == joining.counters[counter]) continue;
        lost += group.counters[counter] ? group.samples : joining.samples;
      }
      return lost;
    })->absorb(joining);
  }
}

void Observation::add(Sample sample) {
  if (sample.size() != counters()) throw std::invalid_argument("a sample does not have the observation's counters");
  if (samples_ == kMaxBlocks * block_length_) merge_neighbours();
  if (samples_ % block_length_ == 0) blocks_.emplace_back();

  bool starts = ++samples_ == 1;
  for (std::size_t counter = 0; counter < sample.size(); ++counter) {
    if (present_[counter] == sample[counter].has_value()) continue;
    present_[counter].flip();
    starts = true;
  }
  Block& block = blocks_.back();
  Group& group = !starts && block.size() == 1 ? block.front() : group_for(block, present_);
  ++group.samples;
  if (starts) ++group.starts;
  for (std::size_t counter = 0; counter < sample.size(); ++counter) {
    if (!sample[counter]) continue;
    group.sums[counter] += *sample[counter];
    columns_[counter].add(*sample[counter]);
  }
  limit_groups(block);
}

void Observation::merge_neighbours() {
  for (std::size_t index = 0; index < kMaxBlocks / 2; ++index) {
    Block merged = std::move(blocks_[2 * index]);
    for (const Group& group : blocks_[2 * index + 1]) group_for(merged, group.counters).absorb(group);
    limit_groups(merged);
    blocks_[index] = std::move(merged);
  }
  blocks_.resize(kMaxBlocks / 2);
  block_length_ *= 2;
}

Vector Observation::totals() const {
  Vector result;
  result.reserve(counters());
  for (const Column& column : columns_) result.push_back(to_integer(column.total));
  return result;
}

double Observation::variance(std::size_t counter) const {
  const Column& column = columns_[counter];
  return column.count < 2 ? 0 : column.squares / static_cast<double>(column.count - 1);
}

std::map<CounterSet, std::uint64_t> Observation::counter_sets() const {
  if (std::ranges::all_of(columns_, [&](const Column& each) { return each.count == 0 || each.count == samples_; })) {
    return {{present_, samples_}};
  }
  std::map<CounterSet, std::uint64_t> sets;
  for (const Block& block : blocks_) {
    for (const Group& group : block) sets[group.counters] += group.samples;
  }
  return sets;
}

Observation::Selection Observation::having(const CounterSet& wanted) const {
  Selection result{.blocks = {}, .sums = std::vector<std::vector<Sum>>(counters())};
  std::vector<std::size_t> chosen;
  for (std::size_t counter = 0; counter < counters(); ++counter) {
    if (!wanted[counter]) continue;
    chosen.push_back(counter);
    result.sums[counter].reserve(blocks_.size());
  }
  std::uint64_t gaps = 0;
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    const Window window{index * block_length_ + 1, std::min((index + 1) * block_length_, samples_)};
    for (const Group& group : blocks_[index]) {
      if (!std::ranges::all_of(chosen, [&](std::size_t counter) { return group.counters[counter]; })) {
        gaps += group.starts;
        continue;
      }
      if (result.blocks.empty() || result.blocks.back().window.first != window.first) {
        result.blocks.push_back({window});
        for (const std::size_t counter : chosen) result.sums[counter].push_back(0);
      }
      for (const std::size_t counter : chosen) result.sums[counter].back() += group.sums[counter];
      result.blocks.back().samples += group.samples;
      result.samples += group.samples;
      result.stretches += group.starts;
    }
  }
  result.stretches = std::clamp<std::uint64_t>(result.stretches, 1, gaps + 1);
  return result;
}

mpz_class to_integer(Observation::Sum sum) {
  mpz_class result;
  mpz_import(result.get_mpz_t(), 1, 1, sizeof sum, 0, 0, &sum);
  return result;
}

}  // namespace vp::cone
