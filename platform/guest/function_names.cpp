#include "platform/guest/function_names.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <vector>

namespace vp {
namespace {

/// What may tell it from its namesakes. Nothing does for a global one.
std::string file_suffix(const FunctionSymbol& function) {
  if (!function.is_static) return "";
  // Assembly has the name of its object file, which is often a temporary one.
  if (function.file.empty() || function.file.ends_with(".o")) return fmt::format("@{:#x}", function.place.address);
  return '@' + std::filesystem::path(function.file).filename().string();
}

}  // namespace

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;  // Or else `f` would be taken for the type float.
  const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                         &std::free);
  return text ? text.get() : symbol;
}

void name_functions(Image& image, std::span<const FunctionSymbol> functions) {
  std::map<std::string, std::vector<const FunctionSymbol*>> by_name;
  for (const FunctionSymbol& function : functions) {
    const auto label = image.code_labels.find(function.place.address);
    if (label != image.code_labels.end() && label->second == function.name) {
      by_name[demangled(function.name)].push_back(&function);
    }
  }
  for (const auto& [name, namesakes] : by_name) {
    std::map<std::string, unsigned> uses;
    for (const FunctionSymbol* function : namesakes) ++uses[file_suffix(*function)];
    for (const FunctionSymbol* function : namesakes) {
      std::string label = name;
      if (namesakes.size() > 1) {
        const std::string suffix = file_suffix(*function);
        label += uses.at(suffix) == 1 ? suffix : fmt::format("@{:#x}", function->place.address);
      }
      image.symbols.try_emplace(label, function->place);
      image.code_labels[function->place.address] = label;
    }
  }
}

}  // namespace vp
