#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "common/data_dir.h"
#include "platform/guest/build_cache.h"
#include "platform/guest/guest_isa.h"
#include "platform/guest/image.h"

namespace vp {

/// One command of the cross compiler, less its output.
struct BuildStep {
  /// The compiler, and the options that we always give it.
  ToolCommand driver;
  /// In their order.
  std::vector<std::string> arguments;
  /// Those of them that a user may have given.
  std::vector<std::string> flags;
  /// For some of the arguments, the bytes of an object file to take their place.
  std::map<std::string, std::string> objects{};
  /// It depends on the user's folders, and not on our sources alone.
  bool is_users = false;
};

inline constexpr const char* kLinuxCompiler = "riscv64-linux-gnu-gcc";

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
  /// For the cores: it gets the SDK's heap, memset, memcpy and support for C++. Built-in programs do without, so that
  /// their cycles do not depend on those. For Linux, it gets the C library's start-up code.
  bool full_runtime = false;
  /// For the cores: one of kGuestIsas, but not kAutoIsa.
  std::string isa{kRv64Gc};
  /// For the cores: a static program with Debian's compiler and C library for Linux, which are for RV64GC.
  bool for_linux = false;
};

/// For a build of the user's own, with the SDK's compiler.
struct BuildFlags {
  std::vector<std::string> compile;
  /// These name the SDK's sources, and stand without those to compile.
  std::vector<std::string> link;
};
BuildFlags build_flags(const CompileJob& job);

/// Builds guest programs against the SDK with the stock cross compiler, each once.
class Compiler {
 public:
  /// The compiler's messages go to standard error unchanged, also from the cache. Throws InputError if it fails.
  const Image& build(const CompileJob& job);

 private:
  std::string key_of(const BuildStep& step);
  /// Runs the compiler, unless the cache has what it would make.
  Build run(const BuildStep& step, const CompileJob& job);
  const std::string& object_of(const std::filesystem::path& source, const CompileJob& job);

  /// The state of each compiler's tools, once it was needed.
  std::map<std::string, std::string> tools_;
  /// Both by their command.
  std::map<std::vector<std::string>, std::string> objects_;
  std::map<std::vector<std::string>, Image> built_;
};

}  // namespace vp
