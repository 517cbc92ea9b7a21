#include "platform/instruments/pe_log/log_writer.h"

#include <fmt/format.h>

namespace vp {

LogWriter::LogWriter(const Image& firmware, const std::filesystem::path& folder,
                     std::function<std::string(std::uint32_t)> read_string)
    : descriptors_(log_descriptors(firmware)), read_string_(std::move(read_string)) {
  for (const auto& [offset, descriptor] : descriptors_) {
    if (descriptor.record.empty() || files_.contains(descriptor.record)) continue;
    std::string header = "cycle";
    for (const LogDescriptor::Field& field : descriptor.fields) header += ',' + field.name;
    files_.try_emplace(descriptor.record, folder / (descriptor.record + ".csv")).first->second.write(header + '\n');
  }
}

const LogDescriptor* LogWriter::find(std::uint32_t header) const {
  const auto found = descriptors_.find(header >> 8);
  return found != descriptors_.end() ? &found->second : nullptr;
}

std::string LogWriter::write(const LogDescriptor& descriptor, Cycle cycle, std::span<const std::uint32_t> words) {
  if (descriptor.record.empty()) {
    const std::string line = format_log_text(descriptor.format, words, read_string_);
    return fmt::format("[pe {}] {}{}", cycle, line, line.ends_with('\n') ? "" : "\n");
  }
  std::string row = fmt::to_string(cycle);
  for (std::size_t index = 0; index < words.size() && index < descriptor.fields.size(); ++index) {
    row += fmt::format(",{}", descriptor.fields[index].is_signed ? std::int64_t{static_cast<std::int32_t>(words[index])}
                                                                 : words[index]);
  }
  files_.at(descriptor.record).write(row + '\n');
  return {};
}

std::vector<std::string> LogWriter::close() {
  std::vector<std::string> records;
  for (auto& [name, file] : files_) {
    file.close();
    records.push_back(name);
  }
  return records;
}

}  // namespace vp
