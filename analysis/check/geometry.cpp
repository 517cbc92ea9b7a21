#include "analysis/check/geometry.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/Jacobi>
#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include <utility>

namespace vp::cone {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kRankThreshold = 1e-11;
/// As a share of a counter's mean and of its spread. It keeps the whitening well within the precision of a double.
constexpr double kLeastFloor = 2e-7;
constexpr double kRoundingShare = 1e-13;
constexpr double kLeastSizeShare = 1e-5;
constexpr Index kStepsPerCounter = 100;

template <typename Number>
VectorXd to_eigen(const std::vector<Number>& values) {
  VectorXd result(values.size());
  std::ranges::transform(values, result.data(), [](Number value) { return static_cast<double>(value); });
  return result;
}

MatrixXd to_eigen(const Matrix& rows, Index size) {
  MatrixXd result = MatrixXd::Zero(size, size);
  for (Index row = 0; row < std::ssize(rows); ++row) result.row(row) = to_eigen(rows[row]);
  return result;
}

Matrix columns_of(const MatrixXd& matrix) {
  Matrix result;
  for (Index column = 0; column < matrix.cols(); ++column) {
    result.emplace_back(matrix.col(column).data(), matrix.col(column).data() + matrix.rows());
  }
  return result;
}

/// W with W C W^T = I.
MatrixXd whitening_for(const std::vector<double>& point, const Matrix& covariance, const std::vector<double>& floor) {
  const Index size = std::ssize(point);
  MatrixXd floored = to_eigen(covariance, size);
  for (Index index = 0; index < size; ++index) {
    const double least = kLeastFloor * (point[index] + std::sqrt(floored(index, index)));
    floored(index, index) += std::pow(std::max(floor[index], least), 2);
  }
  MatrixXd result = MatrixXd::Identity(size, size);
  Eigen::LLT<MatrixXd>(floored).matrixL().solveInPlace(result);
  return result;
}

/// Least squares for one target over a changing set of columns. Rotations keep its QR form up to date, which Eigen's
/// own factorisations cannot do.
class ActiveColumns {
 public:
  explicit ActiveColumns(const VectorXd& target)
      : q_(MatrixXd::Identity(target.size(), target.size())),
        r_(MatrixXd::Zero(target.size(), target.size())),
        target_(target) {}

  Index size() const { return size_; }

  void append(const VectorXd& column) {
    r_.col(size_) = q_.transpose().lazyProduct(column);
    ++size_;
    for (Index row = r_.rows() - 1; row >= size_; --row) clear(row, size_ - 1);
  }

  void erase(Index column) {
    --size_;
    for (Index next = column; next < size_; ++next) r_.col(next) = r_.col(next + 1);
    for (Index next = column; next < size_; ++next) clear(next + 1, next);
  }

  VectorXd solution() const {
    VectorXd result = target_.head(size_);
    r_.topLeftCorner(size_, size_).triangularView<Eigen::Upper>().solveInPlace(result);
    return result;
  }

  VectorXd residual() const { return q_.rightCols(q_.cols() - size_).lazyProduct(target_.tail(q_.cols() - size_)); }

 private:
  /// Rotates an entry of R into the one above it.
  void clear(Index row, Index column) {
    Eigen::JacobiRotation<double> rotation;
    rotation.makeGivens(r_(row - 1, column), r_(row, column));
    r_.middleCols(column, size_ - column).applyOnTheLeft(row - 1, row, rotation.adjoint());
    target_.applyOnTheLeft(row - 1, row, rotation.adjoint());
    q_.applyOnTheRight(row - 1, row, rotation);
  }

  MatrixXd q_;
  MatrixXd r_;
  /// In the basis of Q.
  VectorXd target_;
  Index size_ = 0;
};

/// Moves the flows towards the least-squares solution, and drops each path whose flow reaches 0 on the way.
void settle_flows(ActiveColumns& active, std::vector<UsedPath>& paths) {
  while (!paths.empty()) {
    const VectorXd goal = active.solution();
    Index blocking = -1;
    double step = 1;
    for (Index index = 0; index < goal.size(); ++index) {
      if (goal[index] > 0) continue;
      const double flow = paths[index].flow;
      const double room = flow > 0 ? flow / (flow - goal[index]) : 0;
      if (room > step) continue;
      step = room;
      blocking = index;
    }
    for (Index index = 0; index < goal.size(); ++index) paths[index].flow += step * (goal[index] - paths[index].flow);
    if (blocking < 0) return;
    active.erase(blocking);
    paths.erase(paths.begin() + blocking);
  }
}

}  // namespace

MeanCovariance mean_covariance(const Series& series) {
  const auto blocks = static_cast<Index>(series.whole().size());
  MatrixXd centred(blocks, series.width());
  for (Index counter = 0; counter < centred.cols(); ++counter) {
    centred.col(counter) = to_eigen(series.offsets(counter));
    centred.col(counter).array() -= centred.col(counter).mean();
  }
  const auto divisor = static_cast<double>(blocks * std::max<Index>(1, blocks - 1));
  const MatrixXd covariance = centred.transpose().lazyProduct(centred) / divisor;

  for (Index counter = 0; counter < centred.cols(); ++counter) centred.col(counter).normalize();
  const Index varying = (covariance.diagonal().array() > 0).count();
  Eigen::ColPivHouseholderQR<MatrixXd> factors(centred);
  const Index rank = factors.setThreshold(kRankThreshold).rank();

  // The first columns of Q: the same data in uncorrelated directions, each of length 1.
  MatrixXd white = (centred * factors.colsPermutation()).leftCols(rank);
  for (Index column = 0; column < rank; ++column) {
    white.col(column) -= white.leftCols(column) * factors.matrixR().col(column).head(column);
    white.col(column) /= factors.matrixR()(column, column);
  }
  const double products = white.topRows(blocks - 1).cwiseProduct(white.bottomRows(blocks - 1)).sum();
  return {.matrix = columns_of(covariance),
          .rank = static_cast<std::size_t>(rank),
          .reliable = blocks > varying || blocks >= 2 * (rank + 1),
          .correlation = rank == 0 ? 0 : products / static_cast<double>(rank)};
}

Matrix principal_axes(const Matrix& covariance) {
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(to_eigen(covariance, std::ssize(covariance)));
  return columns_of(solver.eigenvectors() * solver.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal());
}

NearestPoint nearest_point(const Model& model, const std::vector<double>& point, const Matrix& covariance,
                           const std::vector<double>& floor) {
  const MatrixXd whitening = whitening_for(point, covariance, floor);
  const VectorXd target = whitening.lazyProduct(to_eigen(point));
  ActiveColumns active(target);
  NearestPoint result;
  for (Index step = 0;; ++step) {
    const VectorXd residual = active.residual();
    const VectorXd normal = whitening.transpose().lazyProduct(residual);
    const bool progress = step == 0 || residual.squaredNorm() < result.distance_squared;
    result.distance_squared = residual.squaredNorm();
    result.normal.assign(normal.data(), normal.data() + normal.size());
    if (!progress || residual.norm() <= kRoundingShare * target.norm()) break;
    if (step == kStepsPerCounter * target.size()) break;

    BestPath<double> best = best_path(model, result.normal);
    const VectorXd column = whitening.lazyProduct(to_eigen(best.signature));
    if (!(best.value > kRoundingShare * column.norm() * residual.norm())) break;
    active.append(column);
    result.paths.push_back({.path = std::move(best)});
    settle_flows(active, result.paths);
  }
  return result;
}

std::vector<UsedPath> nearest_flows(const Series& series) {
  std::vector<double> totals;
  std::vector<double> sizes;
  for (const mpz_class& total : series.totals(series.whole())) {
    totals.push_back(total.get_d());
    sizes.push_back(1 + totals.back());
  }
  // Beside huge totals, rounding in a counter of 0 would otherwise decide which path is best.
  const double least = kLeastSizeShare * *std::ranges::max_element(sizes);
  for (double& size : sizes) size = std::max(size, least);
  return nearest_point(series.cone().model(), totals, {}, sizes).paths;
}

}  // namespace vp::cone
