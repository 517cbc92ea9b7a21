#include "analysis/check/distributions.h"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace vp::cone {
namespace {

// Long doubles are several times slower, and a p-value needs few digits.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

double student_tail(double t, double freedom) {
  const double tail = hotelling_tail(t * t, 1, freedom) / 2;
  return t > 0 ? tail : 1 - tail;
}

double hotelling_tail(double t_squared, double dimensions, double freedom) {
  return boost::math::ibeta((freedom - dimensions + 1) / 2, dimensions / 2, freedom / (freedom + t_squared),
                            InDoubles());
}

double coin_tail(double heads, double tosses) {
  return heads <= 0 ? 1 : boost::math::ibeta(heads, tosses - heads + 1, 0.5, InDoubles());
}

double chi_squared_threshold(double tail, double dimensions) {
  return 2 * boost::math::gamma_q_inv(dimensions / 2, tail, InDoubles());
}

}  // namespace vp::cone
