#include "platform/board/dump.h"

#include <fmt/core.h>

#include <cstring>
#include <numeric>

#include "platform/board/ranges.h"

namespace vp::board {
namespace {

constexpr std::size_t kHeaderWords = sizeof(VpDumpHeader) / sizeof(std::uint32_t);

}  // namespace

std::optional<Dump> Dump::open(const DumpLines& lines) {
  Dump dump(lines);
  const std::vector<Stretch> header = dump.stretches(0, kHeaderWords);
  if (header.empty() || header.front().words.size() != kHeaderWords) return std::nullopt;
  std::memcpy(&dump.header_, header.front().words.data(), sizeof dump.header_);
  std::optional<Description> description = decode_description(dump.beginning(VP_DUMP_DESCRIPTION));
  if (!description) return std::nullopt;
  dump.description_ = std::move(*description);
  return dump;
}

std::uint64_t Dump::words_before(unsigned section) const {
  return std::accumulate(header_.section_words, header_.section_words + section, std::uint64_t{kHeaderWords});
}

std::vector<Stretch> Dump::stretches(std::uint64_t first, std::uint64_t count) const {
  std::vector<Stretch> found;
  for (const auto& [number, words] : lines_->lines) {
    for (std::size_t place = 0; place < words.size(); ++place) {
      const std::uint64_t index = std::uint64_t{number} * words.size() + place - first;
      if (index >= count) continue;
      if (found.empty() || found.back().first + found.back().words.size() != index) {
        found.push_back({static_cast<std::uint32_t>(index)});
      }
      found.back().words.push_back(words[place]);
      found.back().ends_section = index + 1 == count;
    }
  }
  return found;
}

std::vector<Stretch> Dump::stretches(unsigned section) const {
  return stretches(words_before(section), header_.section_words[section]);
}

std::vector<std::uint32_t> Dump::beginning(unsigned section) const {
  std::vector<Stretch> found = stretches(section);
  return found.empty() || found.front().first != 0 ? std::vector<std::uint32_t>{} : std::move(found.front().words);
}

std::string Dump::damage() const {
  const std::uint64_t total = (words_before(VP_DUMP_SECTIONS) + VP_DUMP_LINE_WORDS - 1) / VP_DUMP_LINE_WORDS;
  Ranges missing;
  std::uint64_t next = 0;
  for (const auto& [number, words] : lines_->lines) missing.add(std::exchange(next, number + 1), number);
  std::string text;
  if (!missing.empty()) {
    text = fmt::format("{} of the dump's {} lines {} damaged or missing", missing.count(), total,
                       missing.count() == 1 ? "is" : "are");
  }
  if (next < total) {
    text += fmt::format("{}the dump is cut off after {} of its {} lines", text.empty() ? "" : ", and ", next, total);
  }
  return text;
}

}  // namespace vp::board
