#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "common/data_dir.h"
#include "platform/guest/image.h"
#include "platform/guest/toolchain.h"

namespace vp {

/// The compiler and the flags that select a processor, as a user would type them.
std::string compiler_command(Processor processor);

struct CompileJob {
  /// For messages.
  std::string name;
  Processor processor = Processor::kCore;
  std::vector<std::filesystem::path> sources;
  std::vector<std::string> flags;
  /// For the PE: a component to install at run time, with no start-up code.
  bool loadable = false;
  /// Not empty: a linker script in place of the SDK's, and of its start-up code.
  std::filesystem::path own_script{};
  /// For the cores: several harts run it, so it needs the SDK's locks.
  bool shared = false;
};

/// Builds guest programs against the SDK with the stock cross compiler, each once.
class Compiler {
 public:
  /// The compiler's messages go to standard error unchanged, also from the cache. Throws InputError if it fails.
  const Image& build(const CompileJob& job);

 private:
  Build run(const BuildStep& step, const CompileJob& job);
  const std::string& object_of(const std::filesystem::path& source, const CompileJob& job);

  Toolchain toolchain_;
  /// Both by their command.
  std::map<std::vector<std::string>, std::string> objects_;
  std::map<std::vector<std::string>, Image> built_;
};

}  // namespace vp
