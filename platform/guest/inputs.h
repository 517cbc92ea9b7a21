#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/bus/cycle.h"

namespace vp {

/// A core program's arguments and input files, in the layout of vp/inputs.h.
class ProgramInputs {
 public:
  struct File {
    std::string name;
    std::string bytes;
  };

  /// `arguments` begins with the program's name. Throws InputError for a file that cannot be read.
  ProgramInputs(std::vector<std::string> arguments, const std::vector<std::string>& files);

  const std::vector<std::string>& arguments() const { return arguments_; }
  const std::vector<File>& files() const { return files_; }
  /// The bytes of the file with this name, which has no folder; or null.
  const std::string* find(std::string_view name) const;

  /// How much room to link in. It is rounded up, so that another argument rarely needs another build.
  std::size_t room() const;
  /// At their start: all that a program may change.
  std::size_t argument_bytes() const;
  std::vector<std::uint8_t> bytes_at(Address base) const;

 private:
  std::vector<std::string> arguments_;
  std::vector<File> files_;
};

}  // namespace vp
