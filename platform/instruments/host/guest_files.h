#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "platform/guest/inputs.h"
#include "platform/instruments/host/call_error.h"
#include "platform/instruments/host/outputs.h"

namespace vp::host {

using Offset = std::optional<std::uint64_t>;

struct OpenMode {
  bool reads = false;
  bool writes = false;
  bool creates = false;
  bool exclusive = false;
  bool truncates = false;
  bool appends = false;
};

/// One program's descriptors, of which 0 to 2 begin as the console. A file is known by its name alone, whatever folder
/// the program puts in front. A failure throws CallError.
class GuestFiles {
 public:
  explicit GuestFiles(Outputs& outputs);

  std::uint64_t open(const ProgramInputs& inputs, const std::string& path, const OpenMode& mode);
  /// It has no input.
  std::uint64_t open_console();
  /// `bytes` must stay.
  std::uint64_t open_constant(std::string_view bytes);
  void close(std::uint64_t descriptor);
  void remove(const ProgramInputs& inputs, const std::string& path);
  void rename(const ProgramInputs& inputs, const std::string& from, const std::string& to);

  bool is_console(std::uint64_t descriptor) { return find(descriptor).is_console; }
  std::uint64_t size(std::uint64_t descriptor) { return find(descriptor).bytes().size(); }
  std::uint64_t seek(std::uint64_t descriptor, std::int64_t distance, std::uint64_t whence);
  /// What read() would give.
  std::string_view readable(std::uint64_t descriptor, std::uint64_t count, Offset offset);
  std::string_view read(std::uint64_t descriptor, std::uint64_t count, Offset offset);
  /// Calls `fetch` for the bytes once it has room for them.
  void write(std::uint64_t descriptor, std::uint64_t count, Offset offset, const std::function<std::string()>& fetch);
  /// Whether or not the console is still open.
  void print(std::string_view text);
  /// After the outputs.
  void serialize(Archive& archive);

 private:
  struct OpenFile {
    OpenMode mode{};
    bool is_console = false;
    std::string_view input{};
    Outputs::File output{};
    std::uint64_t position = 0;

    std::string_view bytes() const { return output ? std::string_view(*output) : input; }
  };

  OpenFile& find(std::uint64_t descriptor);
  std::uint64_t free_descriptor() const;
  std::uint64_t add(OpenFile file);
  /// Refuses to change an input file.
  std::string output_name(const ProgramInputs& inputs, const std::string& path) const;

  Outputs& outputs_;
  std::map<std::uint64_t, OpenFile> open_;
  /// What the descriptors read that were restored.
  std::list<std::string> restored_inputs_;
};

}  // namespace vp::host
