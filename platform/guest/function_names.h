#pragma once

#include <span>
#include <string>

#include "platform/guest/image.h"

namespace vp {

/// A C++ symbol as its source spells it. Any other stays as it is.
std::string demangled(const std::string& symbol);

struct FunctionSymbol {
  std::string name;
  Image::Symbol place;
  bool is_static = false;
  /// The source file of a static one, if the symbol table tells.
  std::string file{};
};

/// Gives the labels of these functions the names that users see, and adds those to the symbols. They are demangled.
/// Of namesakes, a static one is NAME@FILE, and one that its file does not tell apart is NAME@0xADDRESS.
void name_functions(Image& image, std::span<const FunctionSymbol> functions);

}  // namespace vp
