#pragma once

namespace vp::cone {

// A tail is the probability of the given value or a larger one.

double student_tail(double t, double freedom);
/// Of Hotelling's T^2, with a covariance that has at least as many degrees of freedom as there are dimensions.
double hotelling_tail(double t_squared, double dimensions, double freedom);
/// Of the heads in tosses of a fair coin. Neither need be whole.
double coin_tail(double heads, double tosses);
/// The value that has this tail.
double chi_squared_threshold(double tail, double dimensions);

}  // namespace vp::cone
