#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "common/output_file.h"
#include "platform/guest/image.h"

// What the entries of vp/log.h mean.

namespace vp {

struct LogDescriptor {
  struct Field {
    std::string name;
    bool is_signed = false;
  };

  /// A record's name, or empty for text.
  std::string record;
  std::vector<Field> fields{};
  std::string format{};
};

/// By their offset. Throws InputError for a format or a record that cannot be printed.
std::map<std::uint32_t, LogDescriptor> log_descriptors(const Image& firmware);

/// As printf would. `read_string` gives the text at an address, for %s.
std::string format_log_text(std::string_view format, std::span<const std::uint32_t> words,
                            const std::function<std::string(std::uint32_t)>& read_string);

/// Turns the entries of vp/log.h into lines of text, and into rows of a CSV file for each record.
class LogWriter {
 public:
  /// `read_string` gives the text at an address, for %s.
  LogWriter(const Image& firmware, const std::filesystem::path& folder,
            std::function<std::string(std::uint32_t)> read_string);

  /// Null if an entry cannot begin with this word.
  const LogDescriptor* find(std::uint32_t header) const;
  /// Returns the line, or nothing for a record.
  std::string write(const LogDescriptor& descriptor, Cycle cycle, std::span<const std::uint32_t> words);
  /// Returns the names of the records.
  std::vector<std::string> close();

 private:
  std::map<std::uint32_t, LogDescriptor> descriptors_;
  std::map<std::string, OutputFile> files_;
  std::function<std::string(std::uint32_t)> read_string_;
};

}  // namespace vp
