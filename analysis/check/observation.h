#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "analysis/model/model.h"
#include "analysis/trace/sample.h"

namespace vp::cone {

/// A time series of samples, kept in constant memory as exact sums over blocks of consecutive samples. It knows no
/// model, so one observation can be checked against every model that has the same list of counters.
class Observation {
 public:
  __extension__ using Sum = unsigned __int128;
  /// When all are full, neighbours merge. Up to this many samples, a block is one sample.
  static constexpr std::size_t kMaxBlocks = 1024;

  explicit Observation(std::size_t counters);

  /// `sample` has an entry for each counter.
  void add(Sample sample);
  void set_noise(Noise noise) { noise_ = std::move(noise); }
  const Noise& noise() const { return noise_; }
  /// The same samples and noise, with these counters in this order.
  Observation select(const std::vector<std::size_t>& columns) const;

  std::size_t counters() const { return measured_.size(); }
  std::uint64_t samples() const { return samples_; }
  /// Whether there are samples, and every one has this counter.
  bool measured(std::size_t counter) const { return samples_ != 0 && measured_[counter] != 0; }
  /// Exact; 0 for a counter that is not measured.
  Vector totals() const { return totals(0, blocks()); }
  /// The same over the blocks from `first` up to `end`.
  Vector totals(std::size_t first, std::size_t end) const;
  /// Of one counter from sample to sample.
  double variance(std::size_t counter) const;

  std::size_t blocks() const { return (samples_ + block_length_ - 1) / block_length_; }
  /// In samples. The last block may be shorter.
  std::uint64_t block_length() const { return block_length_; }
  Sum sum(std::size_t block, std::size_t counter) const { return sums_[block * counters() + counter]; }

 private:
  /// Welford's running sums, on differences from the first sample so that large counts do not cancel.
  struct Spread {
    std::uint64_t origin = 0;
    double mean = 0;
    double squares = 0;

    void add(std::uint64_t value, std::uint64_t count);
  };

  void merge_neighbours();

  Noise noise_;
  std::vector<std::uint8_t> measured_;
  std::vector<Spread> spreads_;
  std::vector<Sum> sums_;
  std::uint64_t samples_ = 0;
  std::uint64_t block_length_ = 1;
};

mpz_class to_integer(Observation::Sum sum);

}  // namespace vp::cone
