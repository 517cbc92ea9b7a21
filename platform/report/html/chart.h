#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "platform/report/html/html.h"

namespace vp::html {

/// Okabe and Ito's palette, whose colours stay apart for colour-blind readers.
enum class Colour { kBlue, kVermilion, kGreen, kPurple, kOrange, kSky, kBlack, kYellow, kGrey };
/// For the nth of several things of one kind.
Colour nth_colour(std::size_t index);

struct Axis {
  /// Such as "Time" and "cycles". The axis shows both, and a value on hover its unit.
  std::string quantity{};
  std::string unit{};
  /// The axis reaches at least this far, so that several charts can share a scale.
  std::optional<double> min{};
  std::optional<double> max{};
  bool logarithmic = false;
};

/// Values that are not finite leave a gap.
struct Series {
  enum class Style {
    /// Points with lines between them.
    kLine,
    /// Each value holds until the next position.
    kSteps,
    kBars,
    /// Shades the background until the next position: the values are percentages, and 100 is darkest.
    kShade,
  };

  std::string name{};
  Style style = Style::kLine;
  Colour colour = Colour::kBlue;
  std::vector<double> values{};
  /// For steps: a band around the values.
  std::vector<double> low{};
  std::vector<double> high{};
};

/// A dashed line across a chart.
struct Guide {
  std::string name;
  double value = 0;
};

/// Values lie at `categories`, at `positions`, or in `bins`: give one of the three.
struct Chart {
  /// Of equal width, from 0. The last may be cut short by `end`.
  struct Bins {
    double width = 1;
    double end = 0;
  };

  std::string title{};
  /// For categories, which run down the side with horizontal bars, `x` is not used.
  Axis x{};
  Axis y{};
  std::vector<std::string> categories{};
  /// Ascending. Steps and shades need one more than they have values, for their end.
  std::vector<double> positions{};
  std::optional<Bins> bins{};
  std::vector<Series> series{};
  /// Each category has one bar, made of all series.
  bool stacked = false;
  /// At values of y and of x.
  std::vector<Guide> levels{};
  std::vector<Guide> marks{};
};

/// Empty if no series has a value.
Html figure(Chart chart);

/// Shapes between two axes, which reach exactly from their `min` to their `max`.
struct Plane {
  using Point = std::array<double, 2>;
  struct Shape {
    std::string name;
    Colour colour = Colour::kBlue;
    /// A dot, or the corners of a shaded polygon.
    std::vector<Point> points;
  };

  std::string title{};
  Axis x{};
  Axis y{};
  /// The first is on top.
  std::vector<Shape> shapes{};
};

Html figure(const Plane& plane);

}  // namespace vp::html
