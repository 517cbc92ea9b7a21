#include "analysis/check/box_region.h"

#include <glpk.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <set>
#include <stdexcept>

#include "analysis/check/certificate.h"
#include "analysis/check/distributions.h"

namespace vp::cone {
namespace {

/// In units of a counter's size.
constexpr double kLpZero = 1e-9;

/// Minimises the part of a point of the box that the paths added so far leave unexplained. Each counter's row is
/// scaled to about 1, because GLPK's tolerances are absolute.
class BoxProgram {
 public:
  BoxProgram(const std::vector<double>& mean, const Matrix& half_axes, double tolerance) : sizes_(mean) {
    glp_add_rows(problem_.get(), static_cast<int>(mean.size()));
    for (std::size_t counter = 0; counter < mean.size(); ++counter) {
      for (const std::vector<double>& axis : half_axes) sizes_[counter] += std::abs(axis[counter]);
      sizes_[counter] = std::max(sizes_[counter], 1.0);
      const double centre = mean[counter] / sizes_[counter];
      glp_set_row_bnds(problem_.get(), static_cast<int>(counter) + 1,
                       centre * (1 - tolerance) < centre * (1 + tolerance) ? GLP_DB : GLP_FX, centre * (1 - tolerance),
                       centre * (1 + tolerance));
    }
    for (std::size_t counter = 0; counter < mean.size(); ++counter) {
      std::vector<double> unexplained(mean.size());
      unexplained[counter] = sizes_[counter];
      glp_set_obj_coef(problem_.get(), add_column(unexplained, false), 1);
    }
    for (const std::vector<double>& axis : half_axes) add_column(axis, true);
  }

  void add_path(const Signature& signature) { add_column({signature.begin(), signature.end()}, false); }

  /// What is left unexplained.
  double solve() {
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.msg_lev = GLP_MSG_OFF;
    settings.it_lim = 1000 * (glp_get_num_rows(problem_.get()) + 10);
    for (const int method : {GLP_PRIMAL, GLP_DUALP}) {
      settings.meth = method;
      if (glp_simplex(problem_.get(), &settings) == 0 && glp_get_status(problem_.get()) == GLP_OPT) {
        return glp_get_obj_val(problem_.get());
      }
      glp_std_basis(problem_.get());
    }
    throw std::runtime_error("GLPK could not solve the linear program of the box");
  }

  std::vector<double> prices() const {
    std::vector<double> result(sizes_.size());
    for (std::size_t counter = 0; counter < result.size(); ++counter) {
      result[counter] = glp_get_row_dual(problem_.get(), static_cast<int>(counter) + 1) / sizes_[counter];
    }
    return result;
  }

 private:
  /// An axis is used from -1 to 1 times, and any other column from 0 up.
  int add_column(const std::vector<double>& entries, bool is_axis) {
    double largest = 0;
    for (std::size_t row = 0; row < entries.size(); ++row) {
      largest = std::max(largest, std::abs(entries[row]) / sizes_[row]);
    }
    std::vector<int> rows{0};  // GLPK counts from 1.
    std::vector<double> values{0};
    for (std::size_t row = 0; row < entries.size(); ++row) {
      if (entries[row] == 0) continue;
      rows.push_back(static_cast<int>(row) + 1);
      values.push_back(entries[row] / sizes_[row] / largest);
    }
    const int column = glp_add_cols(problem_.get(), 1);
    glp_set_mat_col(problem_.get(), column, static_cast<int>(rows.size()) - 1, rows.data(), values.data());
    if (is_axis) {
      glp_set_col_bnds(problem_.get(), column, largest > 0 ? GLP_DB : GLP_FX, -largest, largest);
    } else {
      glp_set_col_bnds(problem_.get(), column, GLP_LO, 0, 0);
    }
    return column;
  }

  std::unique_ptr<glp_prob, decltype(&glp_delete_prob)> problem_{glp_create_prob(), glp_delete_prob};
  std::vector<double> sizes_;
};

/// The normal of a plane between the box and the cone, if they do not meet.
std::optional<std::vector<double>> separate_box(const Series& series, const Matrix& half_axes) {
  BoxProgram program(series.mean(series.whole()), half_axes, series.tolerance());
  // From no paths at all, a large model takes many thousands of rounds.
  std::set<Signature> known;
  for (const UsedPath& used : nearest_flows(series)) {
    known.insert(used.path.signature);
    program.add_path(used.path.signature);
  }
  while (program.solve() > kLpZero) {
    std::vector<double> prices = program.prices();
    const BestPath<double> best = best_path(series.cone().model(), prices);
    if (best.value <= 0 || !known.insert(best.signature).second) return prices;
    program.add_path(best.signature);
  }
  return std::nullopt;
}

/// The point of the cone that is nearest in the metric of the ellipsoid inside the box.
NearestPoint nearest_to_box(const Series& series, const Matrix& half_axes) {
  const std::vector<double> mean = series.mean(series.whole());
  Matrix shape(mean.size(), std::vector<double>(mean.size()));
  for (const std::vector<double>& axis : half_axes) {
    for (std::size_t row = 0; row < mean.size(); ++row) {
      for (std::size_t column = 0; column < mean.size(); ++column) shape[row][column] += axis[row] * axis[column];
    }
  }
  std::vector<double> floor = mean;
  for (double& entry : floor) entry = series.allowance(entry, series.whole());
  return nearest_point(series.cone().model(), mean, shape, floor);
}

bool misses_box(const Series& series, const Matrix& half_axes, const HalfSpace& constraint) {
  const Excess excess = series.excess(constraint);
  const double total = std::accumulate(excess.beyond_bias.begin(), excess.beyond_bias.end(), -excess.slack);
  return total > box_reach(half_axes, constraint) * static_cast<double>(series.whole().size());
}

}  // namespace

double box_reach(const Matrix& half_axes, const HalfSpace& constraint) {
  std::vector<double> row;
  for (const mpz_class& coefficient : constraint.row) row.push_back(coefficient.get_d());
  double reach = 0;
  for (const auto& axis : half_axes) reach += std::abs(std::inner_product(row.begin(), row.end(), axis.begin(), 0.0));
  return reach;
}

std::optional<HalfSpace> separate_from_box(const Series& series, const Matrix& half_axes) {
  const auto certify = [&](const std::vector<double>& normal) {
    return round_to_certificate(series, series.whole(), normal,
                                [&](const HalfSpace& constraint) { return misses_box(series, half_axes, constraint); });
  };
  if (series.width() <= kMostSimplexCounters) {
    const std::optional<std::vector<double>> normal = separate_box(series, half_axes);
    return normal ? certify(*normal) : std::nullopt;
  }
  // The ellipsoid settles it if it meets the cone, or if the plane between them also clears the box.
  const NearestPoint nearest = nearest_to_box(series, half_axes);
  std::optional<HalfSpace> certificate = certify(nearest.normal);
  if (!certificate && nearest.distance_squared > 1) throw TooLarge(series.width());
  return certificate;
}

Findings test_box(const Series& series, const Matrix& half_axes, bool combinations, const std::string& evidence) {
  const Vector totals = series.totals(series.whole());
  Findings findings;
  for (const HalfSpace* constraint : series.constraints()) {
    if (series.breaks(*constraint, totals) && misses_box(series, half_axes, *constraint)) {
      findings.push_back({*constraint, evidence});
    }
  }
  if (!findings.empty() || !combinations) return findings;
  if (auto certificate = separate_from_box(series, half_axes)) findings.push_back({*std::move(certificate), evidence});
  return findings;
}

Matrix box_axes(const MeanCovariance& covariance, Region region, double error) {
  const std::size_t width = covariance.matrix.size();
  Matrix axes(width, std::vector<double>(width));
  if (region == Region::kBox) {
    axes = principal_axes(covariance.matrix);
  } else {
    for (std::size_t index = 0; index < width; ++index) axes[index][index] = std::sqrt(covariance.matrix[index][index]);
  }
  const double radius = std::sqrt(chi_squared_threshold(error, static_cast<double>(width)));
  for (std::vector<double>& axis : axes) {
    for (double& entry : axis) entry *= radius;
  }
  return axes;
}

}  // namespace vp::cone
