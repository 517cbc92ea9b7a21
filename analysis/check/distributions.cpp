#include "analysis/check/distributions.h"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

namespace vp::cone {
namespace {

// Long doubles are several times slower, and a p-value needs few digits.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

double normal_tail(double z) { return std::erfc(z / std::sqrt(2.0)) / 2; }

double student_tail(double t, double freedom) {
  const double tail = hotelling_tail(t * t, 1, freedom) / 2;
  return t > 0 ? tail : 1 - tail;
}

double hotelling_tail(double t_squared, double dimensions, double freedom) {
  return boost::math::ibeta((freedom - dimensions + 1) / 2, dimensions / 2, freedom / (freedom + t_squared),
                            InDoubles());
}

double student_threshold(double tail, double freedom) {
  return tail >= 0.5 ? 0 : std::sqrt(hotelling_threshold(2 * tail, 1, freedom));
}

double hotelling_threshold(double tail, double dimensions, double freedom) {
  double rest = 0;
  const double share = boost::math::ibeta_inv((freedom - dimensions + 1) / 2, dimensions / 2, tail, &rest, InDoubles());
  return freedom * rest / share;
}

double chi_squared_threshold(double tail, double dimensions) {
  return 2 * boost::math::gamma_q_inv(dimensions / 2, tail, InDoubles());
}

}  // namespace vp::cone
