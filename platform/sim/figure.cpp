#include "platform/sim/figure.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

namespace vp {

bool FigureSpec::is_of_chosen_core(std::string_view figure, unsigned victim) const {
  return cores == Cores::kAll || (cores == Cores::kVictim) == figure.starts_with(fmt::format("cores[{}]", victim));
}

std::string FigureSpec::label_of(std::string_view figure) const {
  return figure == path ? label : fmt::format("{} ({})", label, figure);
}

bool matches(std::string_view pattern, const std::string& path) {
  // Nearly always settled here, which a large sweep feels.
  if (!path.starts_with(pattern.substr(0, pattern.find('*'))) ||
      !path.ends_with(pattern.substr(pattern.rfind('*') + 1)))
    return false;
  std::string escaped;
  for (const char character : pattern) {
    if (character == '[' || character == '?' || character == '\\') escaped += '\\';
    escaped += character;
  }
  return fnmatch(escaped.c_str(), path.c_str(), 0) == 0;
}

const FigureSpec* find_figure(std::span<const FigureSpec> declared, const std::string& path) {
  const auto found = std::ranges::find_if(declared, [&path](const FigureSpec& one) { return matches(one.path, path); });
  return found == declared.end() ? nullptr : &*found;
}

std::vector<ShownFigure> shown_figures(std::span<const FigureSpec> declared,
                                       const std::map<std::string, double>& numbers) {
  std::vector<ShownFigure> shown;
  for (const FigureSpec& figure : declared) {
    if (!figure.is_shown(Shown::kEverywhere)) continue;
    for (const auto& [path, value] : numbers) {
      if (matches(figure.path, path)) shown.push_back({&figure, path, value});
    }
  }
  return shown;
}

}  // namespace vp
