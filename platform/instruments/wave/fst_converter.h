#pragma once

#include <filesystem>
#include <string_view>

#include <optional>
#include "common/file_descriptor.h"
#include "common/process.h"

namespace vp {

/// Throws InputError unless GTKWave's vcd2fst can be run.
void require_fst_converter();

/// A vcd2fst process, which turns a stream of VCD into an FST file. Throws std::system_error if that cannot be written.
class FstConverter {
 public:
  FstConverter(std::filesystem::path file, std::size_t header_bytes);
  FstConverter(const FstConverter&) = delete;
  FstConverter& operator=(const FstConverter&) = delete;
  /// Removes the file unless it was closed.
  ~FstConverter();

  void write(std::string_view text);
  /// Waits until the file is whole.
  void close();

 private:
  void wait_for_success();
  void require_room() const;

  std::filesystem::path file_;
  std::size_t header_bytes_;
  std::size_t unchecked_bytes_ = 0;
  FileDescriptor stream_;
  std::optional<Process> process_;
  bool whole_ = false;
};

}  // namespace vp
