#pragma once

#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace vp {

/// The arguments of one subcommand. Each declaration names a variable, which parse() fills.
class CommandLine {
 public:
  /// Such as "check" and "MODEL DATA... [OPTIONS]". The help ends with `footer`. `command` comes before it all.
  CommandLine(const std::string& subcommand, const std::string& usage, const std::string& description,
              const std::string& footer = {}, const std::string& command = "vp cone");
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;
  ~CommandLine();

  /// Arguments by position, which must be given: one, or all that are left.
  void argument(const std::string& name, std::string& value, const std::string& help);
  void arguments(const std::string& name, std::vector<std::string>& values, const std::string& help);

  /// `name` is such as "--json" or "-o,--out", and `type` such as "FILE".
  void flag(const std::string& name, bool& value, const std::string& help);
  void option(const std::string& name, const std::string& type, std::optional<std::string>& value,
              const std::string& help);
  void repeated(const std::string& name, const std::string& type, std::vector<std::string>& values,
                const std::string& help);

  /// False if it printed the help instead. Throws InputError.
  bool parse(const std::vector<std::string>& arguments, std::ostream& out);

 private:
  /// Keeps CLI11, which is slow to compile, in one source file.
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace vp
