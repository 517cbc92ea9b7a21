#pragma once

#include <filesystem>

#include "common/output_file.h"
#include "platform/instruments/pe_log/log_format.h"

namespace vp {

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
