#include "bench/cone/comparison.h"

#include <fmt/core.h>

#include <array>
#include <cstdio>

#include "bench/cone/trials.h"

namespace vp::cone {
namespace {

constexpr std::size_t kTrials = 1000;
constexpr std::array kViolations{0.0, 5.0, 8.0, 16.0};
constexpr std::array kRegionNames{"ellipsoid", "box", "independent"};

void print_rows(const std::string& name, const Model& model, std::size_t samples, double autocorrelation) {
  Trials trials(model, 1);
  std::array<std::string, kRegionNames.size()> cells;
  for (const double violation : kViolations) {
    const std::vector<double> shares = trials.refuted_shares(
        {samples, autocorrelation, violation}, kTrials,
        {{.region = Region::kEllipsoid}, {.region = Region::kBox}, {.region = Region::kIndependent}});
    for (std::size_t region = 0; region < cells.size(); ++region) {
      cells[region] += fmt::format(" {:.1f}% |", 100 * shares[region]);
    }
  }
  for (std::size_t region = 0; region < cells.size(); ++region) {
    fmt::print("| {} | {} | {} | `{}` |{}\n", name, samples, autocorrelation, kRegionNames[region], cells[region]);
  }
  std::fflush(stdout);
}

}  // namespace

void print_region_comparison() {
  fmt::print("The share of {} seeded observations that is refuted at level 0.99:\n\n", kTrials);
  fmt::print("| Model | Samples | AR(1) | Region | On a facet | 5 errors out | 8 | 16 |\n");
  fmt::print("|---|--:|--:|---|--:|--:|--:|--:|\n");
  for (const auto& [name, model] : {std::pair{"m0", haswell_m0()}, {"a <= b", independent_switches(1)}}) {
    print_rows(name, model, 30, 0);
    print_rows(name, model, 400, 0.9);
  }
}

}  // namespace vp::cone
