#include "platform/instruments/pe_log/log_format.h"

#include <fmt/format.h>
#include <fmt/printf.h>

#include <regex>

#include "common/input_error.h"
#include "common/text.h"
#include "firmware/sdk/include/vp/log.h"

namespace vp {
namespace {

// Every argument has 32 bits, so a length says nothing.
const std::regex& conversion() {
  static const std::regex pattern(R"(%%|(%[-+ #0]*\d{0,3}(?:\.\d{1,3})?)(?:hh|[lhzt])?([diuxXocps]))");
  return pattern;
}

LogDescriptor text_from(std::string_view text, const std::string& firmware) {
  const std::string format(text.substr(1));
  const auto refuse = [&](const std::string& cause, const char* hint) {
    throw InputError(fmt::format("VP_LOG({}) {}", in_quotes(format), cause), {.where = firmware, .hint = hint});
  };
  if (std::regex_replace(format, conversion(), "").find('%') != std::string::npos) {
    refuse("has a conversion that the log cannot print", "use %d %i %u %x %X %o %c %p %s or %%, with a fixed width");
  }
  const auto wanted = std::count_if(std::sregex_iterator(format.begin(), format.end(), conversion()), {},
                                    [](const std::smatch& found) { return found[2].matched; });
  if (const int given = text.front() - '0'; given != wanted) {
    refuse(fmt::format("has {} conversions and {} arguments", wanted, given), "give one argument for each");
  }
  return {.record = "", .format = format};
}

LogDescriptor record_from(std::string_view text, const std::string& firmware) {
  LogDescriptor descriptor{std::string(text.substr(0, text.find(':')))};
  for (const char* taken : {"counters", "regulator", "functions", "calls"}) {
    if (lower_case(descriptor.record) != taken) continue;
    throw InputError(fmt::format("the record '{}' would replace a file of the platform's", descriptor.record),
                     {.where = firmware, .hint = "rename it"});
  }
  static const std::regex declaration(R"((uint32_t|unsigned int|unsigned|int32_t|int) (\w+(?: ?, ?\w+)*))");
  for (const std::string_view piece : split(text.substr(text.find(':') + 1), ';')) {
    const std::string field(trim(piece));
    if (field.empty()) continue;
    std::smatch parts;
    if (!std::regex_match(field, parts, declaration)) {
      throw InputError(fmt::format("the record '{}' cannot have the field {}", descriptor.record, in_quotes(field)),
                       {.where = firmware, .hint = "make each field a uint32_t or an int32_t"});
    }
    const std::string names = parts[2];
    for (const std::string_view name : split(names, ','))
      descriptor.fields.push_back({std::string(trim(name)), field.front() == 'i'});
  }
  if (std::ranges::count(descriptor.fields, "cycle", &LogDescriptor::Field::name) != 0) {
    throw InputError(fmt::format("the record '{}' has a field 'cycle', as every row has already", descriptor.record),
                     {.where = firmware, .hint = "rename or drop it"});
  }
  return descriptor;
}

}  // namespace

std::map<std::uint32_t, LogDescriptor> log_descriptors(const Image& firmware) {
  std::map<std::uint32_t, LogDescriptor> descriptors;
  for (const std::string_view text : split(firmware.meta, '\0')) {
    const auto offset = static_cast<std::uint32_t>(text.data() - firmware.meta.data());
    if (text.starts_with(VP_LOG_TEXT_TAG)) descriptors[offset] = text_from(text.substr(1), firmware.name);
    if (text.starts_with(VP_LOG_RECORD_TAG)) descriptors[offset] = record_from(text.substr(1), firmware.name);
  }
  return descriptors;
}

std::string format_log_text(std::string_view format, std::span<const std::uint32_t> words,
                            const std::function<std::string(std::uint32_t)>& read_string) {
  std::string text;
  std::match_results<std::string_view::const_iterator> found;
  for (; std::regex_search(format.begin(), format.end(), found, conversion());
       format.remove_prefix(found.position() + found.length())) {
    text += found.prefix();
    if (!found[2].matched || words.empty()) {
      text += found[2].matched ? found.str() : "%";
      continue;
    }
    const char kind = *found[2].first;
    const std::string spec = found.str(1) + kind;
    const std::uint32_t word = words.front();
    words = words.subspan(1);
    if (kind == 's') {
      text += fmt::sprintf(spec, read_string(word));
    } else if (kind == 'p') {
      text += fmt::format("{:#x}", word);
    } else {
      text +=
          kind == 'd' || kind == 'i' ? fmt::sprintf(spec, static_cast<std::int32_t>(word)) : fmt::sprintf(spec, word);
    }
  }
  return text += format;
}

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
