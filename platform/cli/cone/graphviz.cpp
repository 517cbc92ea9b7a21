#include "platform/cli/cone/graphviz.h"

#include <fmt/core.h>

#include "common/input_error.h"
#include "common/process.h"
#include "common/scratch_folder.h"
#include "common/text.h"
#include "common/whole_file.h"

namespace vp::cone {

std::string render_svg(const Drawing& drawing, std::size_t most_nodes) {
  if (drawing.nodes > most_nodes) {
    throw InputError(fmt::format("the drawing has {} nodes, more than the limit of {} for SVG",
                                 with_commas(drawing.nodes), with_commas(most_nodes)),
                     {.hint = "write a .dot file with 'vp cone draw', and lay it out with Graphviz's sfdp"});
  }
  const ScratchFolder folder;
  const std::string file = folder.path() / "model";
  write_whole_file(file, drawing.dot);
  const ProcessOutput dot = run_process({"dot", "-Tsvg", file},
                                        {.hint = "install graphviz; 'vp doctor' checks all the tools"}, Errors::kApart);
  if (dot.succeeded && dot.out.find("<svg") != std::string::npos) {
    fmt::print(stderr, "{}", dot.err);  // Its warnings.
    return dot.out;
  }
  throw InputError("dot could not lay out the drawing",
                   {.excerpt = dot.err, .hint = "'vp doctor' checks all the tools"});
}

}  // namespace vp::cone
