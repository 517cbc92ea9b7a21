#include <system_error>

#include "analysis/model/draw.h"
#include "common/input_error.h"
#include "common/text.h"
#include "common/whole_file.h"
#include "platform/cli/cone/graphviz.h"
#include "platform/cli/cone/subcommands.h"

namespace vp::cone {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxSvgNodes = 2000;

constexpr const char* kDrawFooter =
    "Without --feature, the whole family is drawn, with its conditions.\n"
    "\nExamples:\n"
    "  vp cone draw haswell -o haswell.svg\n"
    "  vp cone draw cache.fdl | dot -Tpdf -o cache.pdf";

bool names_svg_file(const fs::path& path, bool asked_for_svg) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".svg") return true;
  if (!asked_for_svg && (extension == ".dot" || extension == ".gv")) return false;
  // The name of a FIFO or a device says nothing about the format.
  if (std::error_code absent; fs::is_other(path, absent)) return asked_for_svg;
  throw InputError("cannot draw into " + in_quotes(path.string()),
                   {.hint = asked_for_svg ? "with --svg, end the name in .svg"
                                          : "end the name in .svg, or in .dot or .gv for Graphviz"});
}

}  // namespace

ExitCode draw_command(const Arguments& arguments, const Context& context) {
  CommandLine line("vp cone draw", "MODEL [OPTIONS]", "Draws a model's decision diagram, as Graphviz or as SVG.",
                   kDrawFooter);
  ModelOptions options;
  bool svg = false;
  std::optional<std::string> out;
  options.declare(line);
  options.declare_features(line);
  line.flag("--svg", svg, "Print SVG instead of Graphviz");
  line.option("-o,--out", "FILE", out, "Write to an .svg, .dot or .gv file");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;
  if (out) svg = names_svg_file(*out, svg);

  const Family family = options.load();
  options.choose(family, context.err);  // For its errors and warnings.
  const Drawing drawing =
      options.features.empty() ? draw_family(family) : draw_member(family, names_in(options.features));
  const std::string content = svg ? render_svg(drawing, kMaxSvgNodes) : drawing.dot;
  if (out) {
    write_whole_file(*out, content);
  } else {
    context.out << content;
  }
  return ExitCode::kOk;
}

}  // namespace vp::cone
