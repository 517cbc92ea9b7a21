#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "analysis/model/model.h"
#include "analysis/trace/sample.h"

namespace vp::cone {

/// Consecutive samples, counted from 1, both ends included.
struct Window {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

/// For each counter, whether it belongs.
using CounterSet = std::vector<bool>;

bool has_all(const CounterSet& set, const CounterSet& wanted);
/// The counters whose coefficient is not 0.
CounterSet counters_of(const Vector& row);

/// A time series of samples, kept in constant memory as exact sums over blocks of consecutive samples. It knows no
/// model, so one observation can be checked against every model that has the same list of counters.
class Observation {
 public:
  __extension__ using Sum = unsigned __int128;
  /// When all are full, neighbours merge. Up to this many samples, a block is one sample.
  static constexpr std::size_t kMaxBlocks = 1024;
  /// A block sums its samples apart by the counters that they have, in up to this many groups.
  static constexpr std::size_t kMaxGroups = 32;

  /// The samples that have certain counters, without the blocks that hold none of them.
  struct Selection {
    struct Block {
      Window window;
      std::uint64_t samples = 0;
    };
    std::vector<Block> blocks;
    /// By counter, then by block. Empty for a counter that was not asked for.
    std::vector<std::vector<Sum>> sums;
    std::uint64_t samples = 0;
    /// At least the number of unbroken stretches that they form.
    std::uint64_t stretches = 0;
  };

  explicit Observation(std::size_t counters);

  /// `sample` has an entry for each counter.
  void add(Sample sample);
  void set_noise(Noise noise) { noise_ = std::move(noise); }
  const Noise& noise() const { return noise_; }

  std::size_t counters() const { return columns_.size(); }
  std::uint64_t samples() const { return samples_; }
  std::uint64_t samples_with(std::size_t counter) const { return columns_[counter].count; }
  /// Whether any sample has this counter.
  bool measured(std::size_t counter) const { return samples_with(counter) != 0; }
  /// Exact, over the samples that have each counter.
  Vector totals() const;
  /// Of one counter from sample to sample.
  double variance(std::size_t counter) const;
  /// In samples. The last block may be shorter.
  std::uint64_t block_length() const { return block_length_; }

  /// How many samples have just these counters, for each set that occurs.
  std::map<CounterSet, std::uint64_t> counter_sets() const;
  Selection having(const CounterSet& wanted) const;

 private:
  /// With Welford's running sums, on differences from the first sample so that large counts do not cancel.
  struct Column {
    std::uint64_t count = 0;
    Sum total = 0;
    std::uint64_t origin = 0;
    double mean = 0;
    double squares = 0;

    void add(std::uint64_t value);
  };

  /// The samples of a block that have the same counters.
  struct Group {
    CounterSet counters;
    std::vector<Sum> sums;
    std::uint64_t samples = 0;
    /// How many of them follow no sample with the same counters.
    std::uint64_t starts = 0;

    /// Keeps the counters that both have.
    void absorb(const Group& other);
  };
  using Block = std::vector<Group>;

  static Group& group_for(Block& block, const CounterSet& counters);
  static void limit_groups(Block& block);
  void merge_neighbours();

  Noise noise_;
  std::vector<Column> columns_;
  std::vector<Block> blocks_;
  /// Of the latest sample.
  CounterSet present_;
  std::uint64_t samples_ = 0;
  std::uint64_t block_length_ = 1;
};

mpz_class to_integer(Observation::Sum sum);

}  // namespace vp::cone
