#include "platform/report/declared_figures.h"

#include <array>

namespace vp {
namespace {

// In the order of the enumerations.
constexpr std::array kDirections = {"higher", "lower", "either"};
constexpr std::array kChosenCores = {"all", "victim", "others"};

template <typename Enum>
std::optional<Enum> named(const page::Field& field, const std::array<const char*, 3>& names) {
  if (!field) return std::nullopt;
  const auto* found = std::ranges::find(names, field.text());
  if (found == names.end()) field.refuse("is no word that this version knows");
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

Json declarations_json(std::span<const FigureSpec> declared) {
  Json json = Json::object();
  for (const FigureSpec& figure : declared) {
    if (!figure.is_shown(Shown::kEverywhere)) continue;
    json[figure.path] = {{"label", figure.label},
                         {"unit", figure.unit},
                         {"worse", figure.worse ? Json(kDirections.at(static_cast<int>(*figure.worse))) : Json()},
                         {"cores", kChosenCores.at(static_cast<int>(figure.cores))},
                         {"harmless_up_to", figure.harmless_up_to}};
  }
  return json;
}

std::vector<FigureSpec> read_declarations(const page::Field& root) {
  std::vector<FigureSpec> declared;
  for (const page::Field& figure : root[kDeclaredFigures].members()) {
    declared.push_back({.path = figure.key(),
                        .label = figure["label"].text(),
                        .unit = figure["unit"].text(),
                        .worse = named<Worse>(figure["worse"], kDirections),
                        .cores = named<Cores>(figure["cores"], kChosenCores).value_or(Cores::kAll),
                        .harmless_up_to = figure["harmless_up_to"].number()});
  }
  return declared;
}

}  // namespace vp
