#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "platform/guest/image.h"

namespace vp {

/// The compiler and the flags that select a processor, as a user would type them.
std::string compiler_command(Processor processor);

struct CompileJob {
  /// For messages.
  std::string name;
  Processor processor = Processor::kCore;
  std::vector<std::filesystem::path> sources;
  std::vector<std::string> flags;
};

/// Builds guest programs against the SDK with the stock cross compiler. Equal jobs are built once.
class Compiler {
 public:
  /// The compiler's messages go to standard error unchanged. Throws InputError if it fails.
  const Image& build(const CompileJob& job);

 private:
  std::map<std::vector<std::string>, Image> built_;
};

}  // namespace vp
