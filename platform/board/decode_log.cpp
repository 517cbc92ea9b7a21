#include <fmt/core.h>

#include "common/text.h"
#include "firmware/sdk/include/vp/log.h"
#include "platform/board/decoders.h"
#include "platform/instruments/pe_log/firmware_result.h"
#include "platform/instruments/pe_log/log_format.h"

namespace vp::board {
namespace {

constexpr std::size_t kLongestLogEntry = VP_LOG_HEADER_WORDS + VP_LOG_MAX_WORDS;

std::size_t entry_words(std::uint32_t header) { return VP_LOG_HEADER_WORDS + (header & 0xFF); }

std::string string_at(const Description& description, std::uint32_t address) {
  const auto after = description.strings.upper_bound(address);
  if (after == description.strings.begin()) return {};
  const auto& [start, text] = *std::prev(after);
  return address - start < text.size() ? text.substr(address - start) : "";
}

class LogReader {
 public:
  LogReader(const Dump& dump, const std::filesystem::path& folder)
      : formats_(dump.description().log_formats),
        writer_(with_formats(formats_), folder,
                [&dump](std::uint32_t address) { return string_at(dump.description(), address); }) {
    if (dump.description().has_recorder) last_stamp_ = dump.header().origin;
  }

  void read(const Stretch& stretch) {
    const std::span<const std::uint32_t> words = stretch.words;
    for (std::size_t at = stretch.first == 0 ? 0 : first_sure_entry(words); at < words.size();) {
      const std::size_t end = at + entry_words(words[at]);
      if (!is_header(words[at]) || end > words.size()) return;
      text_ += writer_.write(*writer_.find(words[at]), cycle_of(words[at + 1]),
                             words.first(end).subspan(at + VP_LOG_HEADER_WORDS));
      ++entries_;
      at = end;
    }
  }

  std::uint32_t entries() const { return entries_; }
  std::string finish(FirmwareResult& firmware) {
    firmware.records = writer_.close();
    return text_;
  }

 private:
  static Image with_formats(const std::string& formats) {
    Image firmware;
    firmware.meta = formats;
    return firmware;
  }

  bool is_header(std::uint32_t word) const {
    const LogDescriptor* descriptor = writer_.find(word);
    if (descriptor == nullptr) return false;
    // A text's number of arguments follows its tag.
    const std::size_t words =
        descriptor->record.empty() ? formats_.at((word >> 8) + 1) - '0' : descriptor->fields.size();
    return (word & 0xFF) == words;
  }

  /// After a gap, data may look like a header. So take the entry at which all readings that last have come together.
  std::size_t first_sure_entry(std::span<const std::uint32_t> words) const {
    std::vector<std::size_t> readings(words.size());
    std::size_t lasting = 0;
    for (std::size_t start = 0; start < std::min(kLongestLogEntry, words.size()); ++start) {
      std::vector<std::size_t> entries;
      std::size_t at = start;
      for (; at < words.size() && is_header(words[at]); at += entry_words(words[at])) entries.push_back(at);
      if (at < words.size()) continue;
      ++lasting;
      for (const std::size_t entry : entries) ++readings[entry];
    }
    return lasting == 0 ? words.size() : std::ranges::find(readings, lasting) - readings.begin();
  }

  /// From the recorder's start, or else from the first entry. What was logged while starting comes at 0.
  Cycle cycle_of(std::uint32_t stamp) {
    constexpr std::uint32_t kLongestStart = 1'000'000;
    const std::uint32_t last = last_stamp_.value_or(stamp);
    if (cycle_ == 0 && last_stamp_ && last - stamp < kLongestStart) return 0;
    last_stamp_ = stamp;
    return cycle_ += stamp - last;
  }

  const std::string& formats_;
  LogWriter writer_;
  std::string text_;
  std::uint32_t entries_ = 0;
  std::optional<std::uint32_t> last_stamp_;
  Cycle cycle_ = 0;
};

}  // namespace

std::string decode_log(const Dump& dump, const std::filesystem::path& folder, BoardRun& run) {
  if (!run.description.firmware) return {};
  FirmwareResult firmware{run.description.firmware->ispm_bytes, run.description.firmware->dspm_bytes};
  LogReader reader(dump, folder);
  for (const Stretch& stretch : dump.stretches(VP_DUMP_LOG)) reader.read(stretch);
  const std::uint32_t written = dump.header().log_entries;
  if (reader.entries() < written) {
    firmware.lost_log_entries = written - reader.entries();
    run.report_loss(fmt::format("{} of {} entries of the PE's log are missing{}",
                                with_commas(written - reader.entries()), with_commas(written),
                                dump.is_whole(VP_DUMP_LOG) ? ", since it was full; log less" : ""));
  }
  std::string text = reader.finish(firmware);
  run.result.stats.set("firmware", firmware);
  return text;
}

}  // namespace vp::board
