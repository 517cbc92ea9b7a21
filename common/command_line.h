#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace vp {

/// The arguments of one command. Each declaration names a variable or a reader, which parse() gives the values.
class CommandLine {
 public:
  /// Takes the option's name and one of its values. It may throw InputError.
  using Reader = std::function<void(const std::string&, const std::string&)>;

  /// Such as "vp cone check" and "MODEL DATA... [OPTIONS]". The help ends with `footer`.
  CommandLine(const std::string& command, const std::string& usage, const std::string& description,
              const std::string& footer = {});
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
  /// With a `fallback`, the option may stand without a value.
  void option(const std::string& name, const std::string& type, Reader reader, const std::string& help,
              const std::string& fallback = {});
  /// What to tell of an argument too many, in place of the usage.
  void hint_for_extras(std::string hint);

  /// False if it printed the help instead. Throws InputError.
  bool parse(const std::vector<std::string>& arguments, std::ostream& out);
  bool has(const std::string& option) const;

 private:
  /// Keeps CLI11, which is slow to compile, in one source file.
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace vp
