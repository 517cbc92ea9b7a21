#pragma once

#include <cstddef>
#include <string>

#include "analysis/model/draw.h"

namespace vp::cone {

/// An SVG file, laid out by Graphviz's dot, whose time grows much faster than the graph. Throws InputError if the
/// drawing has more than `most_nodes`, or if dot is missing or fails.
std::string render_svg(const Drawing& drawing, std::size_t most_nodes);

}  // namespace vp::cone
