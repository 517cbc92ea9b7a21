#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iterator>
#include <system_error>

#include "analysis/model/draw.h"
#include "common/input_error.h"
#include "common/scratch_folder.h"
#include "common/whole_file.h"
#include "platform/cone/model_commands.h"
#include "platform/cone/model_options.h"
#include "platform/cone/name_lists.h"

namespace vp::cone {
namespace {

namespace fs = std::filesystem;

// The time that Graphviz takes grows much faster than the graph.
constexpr std::size_t kMaxSvgNodes = 2000;

constexpr const char* kDrawFooter =
    "Without --feature, the whole family is drawn, with its conditions.\n"
    "\nExamples:\n"
    "  vp cone draw haswell -o haswell.svg\n"
    "  vp cone draw cache.fdl | dot -Tpdf -o cache.pdf";

std::string render_svg(const Drawing& drawing) {
  if (drawing.nodes > kMaxSvgNodes) {
    throw InputError(fmt::format("the drawing has {} nodes, more than the limit of {} for SVG",
                                 with_commas(drawing.nodes), with_commas(kMaxSvgNodes)),
                     {.hint = "write a .dot file, and lay it out with Graphviz's sfdp"});
  }
  const ScratchFolder folder;
  std::array<std::string, 4> words = {"dot", "-Tsvg", "-O", folder.path() / "model"};
  write_whole_file(words[3], drawing.dot);
  std::array<char*, 5> command = {words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
  pid_t child = 0;
  if (const int error = posix_spawnp(&child, command[0], nullptr, nullptr, command.data(), environ); error != 0) {
    throw InputError(fmt::format("cannot run dot: {}", std::strerror(error)),
                     {.hint = "install graphviz; 'vp doctor' checks all the tools"});
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "waiting for dot");
  }
  std::ifstream svg(words[3] + ".svg", std::ios::binary);
  if (status != 0 || !svg) throw std::runtime_error("dot could not lay out the drawing");
  return {std::istreambuf_iterator<char>(svg), {}};
}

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
  CommandLine line("draw", "MODEL [OPTIONS]", "Draws a model's decision diagram, as Graphviz or as SVG.", kDrawFooter);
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
  const std::string content = svg ? render_svg(drawing) : drawing.dot;
  if (out) {
    write_whole_file(*out, content);
  } else {
    context.out << content;
  }
  return ExitCode::kOk;
}

}  // namespace vp::cone
