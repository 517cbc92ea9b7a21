#include "platform/instruments/series/binned_series.h"

namespace vp {

void BinnedSeries::add(Cycle from, Cycle to, double value) {
  if (to <= from) return;
  while ((to - 1) / width_ >= kMostBins) widen();
  end_ = std::max(end_, to);
  bins_.resize((end_ - 1) / width_ + 1);
  for (Cycle cycles = 0; from < to; from += cycles) {
    cycles = std::min(to - from, width_ - from % width_);
    Bin& bin = bins_[from / width_];
    bin = bin + Bin{value * static_cast<double>(cycles), cycles, value, value};
  }
}

void BinnedSeries::widen() {
  bins_.resize(bins_.size() + bins_.size() % 2);
  for (std::size_t bin = 0; bin < bins_.size() / 2; ++bin) bins_[bin] = bins_[2 * bin] + bins_[2 * bin + 1];
  bins_.resize(bins_.size() / 2);
  width_ *= 2;
}

}  // namespace vp
