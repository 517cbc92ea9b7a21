#include "platform/report/html/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "common/json.h"

// Describes a chart in JSON, for assets/page.js to draw.

namespace vp::html {

VP_JSON_FIELDS(Guide, name, value)

namespace {

constexpr std::array kPalette = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                 "#56b4e9", "#222222", "#c9bb1f", "#7b8794"};
constexpr std::array kStyleNames = {"line", "steps", "bars", "shade"};

// Four digits, or all of the whole part: more would only make the file larger.
Json short_number(double value) {
  if (!(std::abs(value) < 0x1p53)) return value;
  if (std::abs(value) >= 1000 || value == std::trunc(value)) return std::llround(value);
  const std::string digits = fmt::format("{:.4g}", value);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value == std::trunc(value) ? Json(std::llround(value)) : Json(value);
}

Json numbers_json(const std::vector<double>& values) {
  Json list = Json::array();
  for (const double value : values) list.push_back(short_number(value));
  return list;
}

Json axis_json(const Axis& axis) {
  Json described = {{"quantity", axis.quantity}, {"unit", axis.unit}, {"logarithmic", axis.logarithmic}};
  if (axis.min) described["min"] = *axis.min;
  if (axis.max) described["max"] = *axis.max;
  return described;
}

Json series_json(const Series& series) {
  Json described = {{"name", series.name},
                    {"style", kStyleNames.at(static_cast<std::size_t>(series.style))},
                    {"values", numbers_json(series.values)},
                    {"colour", kPalette.at(static_cast<std::size_t>(series.colour))}};
  if (series.low != series.high) {
    described["low"] = numbers_json(series.low);
    described["high"] = numbers_json(series.high);
  }
  return described;
}

Json chart_json(const Chart& chart) {
  Json described = {{"x", axis_json(chart.x)},
                    {"y", axis_json(chart.y)},
                    {"stacked", chart.stacked},
                    {"levels", chart.levels},
                    {"marks", chart.marks}};
  if (!chart.categories.empty()) described["categories"] = chart.categories;
  if (!chart.positions.empty()) described["positions"] = chart.positions;
  if (chart.bins) described["bins"] = {{"width", chart.bins->width}, {"end", chart.bins->end}};
  for (const Series& series : chart.series) described["series"].push_back(series_json(series));
  return described;
}

// Inside a <script>, only a '<' can begin markup. In JSON it occurs only in strings, where it has another spelling.
Html script_data(const Json& data) {
  std::string text;
  for (const char byte : data.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace)) {
    text += byte == '<' ? std::string_view("\\u003c") : std::string_view(&byte, 1);
  }
  return element("script", Html::from_markup(std::move(text)), {{"type", "application/json"}});
}

Html figure_of(const std::string& title, const Json& described) {
  const Html canvas = element("canvas", {}, {{"role", "img"}, {"aria-label", title}});
  return element("figure", wrap("figcaption", "", title) + wrap("div", "plot", canvas) + script_data(described)) + "\n";
}

}  // namespace

Colour nth_colour(std::size_t index) { return static_cast<Colour>(index % kPalette.size()); }

Html figure(Chart chart) {
  std::erase_if(chart.series, [](const Series& series) {
    return std::ranges::none_of(series.values, [](double value) { return std::isfinite(value); });
  });
  if (chart.series.empty()) return {};
  return figure_of(chart.title, chart_json(chart));
}

// Points keep all their digits, since the axes may span a tiny share of their values.
Html figure(const Plane& plane) {
  Json shapes = Json::array();
  for (const Plane::Shape& shape : plane.shapes) {
    shapes.push_back({{"name", shape.name},
                      {"colour", kPalette.at(static_cast<std::size_t>(shape.colour))},
                      {"points", shape.points}});
  }
  return figure_of(plane.title, {{"x", axis_json(plane.x)}, {"y", axis_json(plane.y)}, {"shapes", shapes}});
}

}  // namespace vp::html
