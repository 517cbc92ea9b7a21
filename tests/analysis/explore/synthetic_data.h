#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "analysis/model/signatures.h"

namespace vp::cone {

/// Synthetic data, not measurements: one workload for each of the model's distinct paths, in which most requests take
/// that path. Each is a list of samples, and each sample has a count for each of the model's counters.
inline std::vector<std::vector<Signature>> synthetic_workloads(const Model& model, std::size_t samples) {
  std::mt19937 random(1);
  const SignatureSet paths = distinct_signatures(model).value();
  std::vector<std::vector<Signature>> workloads(paths.size(), std::vector(samples, Signature(model.counters.size())));
  for (std::size_t favourite = 0; favourite < paths.size(); ++favourite) {
    for (std::size_t path = 0; path < paths.size(); ++path) {
      const Signature signature = paths[path];
      for (Signature& sample : workloads[favourite]) {
        const auto requests = static_cast<std::int64_t>(path == favourite ? 9000 + random() % 2000 : random() % 8);
        for (std::size_t counter = 0; counter < sample.size(); ++counter)
          sample[counter] += requests * signature[counter];
      }
    }
  }
  return workloads;
}

}  // namespace vp::cone
