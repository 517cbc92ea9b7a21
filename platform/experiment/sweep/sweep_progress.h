#pragma once

#include <cstddef>

#include "platform/experiment/progress.h"

namespace vp::sweep {

/// Shows how many runs are done, and the time left.
class SweepProgress : public Progress {
 public:
  using Progress::Progress;

  void preparing(std::size_t point, std::size_t points);
  /// So many runs are still to be simulated.
  void expect(std::size_t runs);
  void running(std::size_t tasks) override;
  void ended(const Task& task) override;

 private:
  Time start_;
  std::size_t done_ = 0;
  std::size_t unfinished_ = 0;
  std::size_t total_ = 0;
};

}  // namespace vp::sweep
