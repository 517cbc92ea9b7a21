#include "platform/cli/cone/graphviz.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "common/digest.h"
#include "common/input_error.h"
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
  std::string svg = read_bytes(words[3] + ".svg");
  if (status == 0 && svg.find("<svg") != std::string::npos) return svg;
  throw InputError("dot could not lay out the drawing", {.hint = "'vp doctor' checks all the tools"});
}

}  // namespace vp::cone
