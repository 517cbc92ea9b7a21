#pragma once

namespace vp::cone {

// A tail is the probability of the given value or a larger one.

double normal_tail(double z);
double student_tail(double t, double freedom);
/// Of Hotelling's T^2, with a covariance that has at least as many degrees of freedom as there are dimensions.
double hotelling_tail(double t_squared, double dimensions, double freedom);

// A threshold is the value that has this tail.

/// 0 for a tail of a half or more.
double student_threshold(double tail, double freedom);
double hotelling_threshold(double tail, double dimensions, double freedom);
double chi_squared_threshold(double tail, double dimensions);

}  // namespace vp::cone
