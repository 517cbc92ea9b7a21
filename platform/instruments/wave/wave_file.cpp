#include "platform/instruments/wave/wave_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace vp {
namespace {

// vcd2fst is quickest if the header numbers its signals from 1, in these digits.
std::string vcd_code(std::size_t number) {
  constexpr std::size_t kDigits = '~' - '!' + 1;
  std::string code;
  for (; number != 0; number = (number - 1) / kDigits) code += static_cast<char>('!' + (number - 1) % kDigits);
  return code;
}

void change_scope(const std::vector<std::string>& from, const std::vector<std::string>& to, std::string& header) {
  auto [left, entered] = std::ranges::mismatch(from, to);
  for (; left != from.end(); ++left) header += "$upscope $end\n";
  for (; entered != to.end(); ++entered) header += fmt::format("$scope module {} $end\n", *entered);
}

}  // namespace

WaveFile::Id WaveFile::declare(WaveSignal signal) {
  const auto id = static_cast<Id>(endings_.size());
  endings_.emplace_back();
  declare_alias(id, std::move(signal));
  return id;
}

void WaveFile::make_header() {
  std::ranges::stable_sort(names_, [](const auto& a, const auto& b) { return a.second.scope < b.second.scope; });
  header_ = "$version apmu-vp $end\n$timescale 1ps $end\n$scope module soc $end\n";
  std::vector<std::string> scope;
  std::size_t codes = 0;
  for (auto& [id, signal] : names_) {
    change_scope(scope, signal.scope, header_);
    scope = std::move(signal.scope);
    std::string& ending = endings_[id];
    if (ending.empty()) ending = vcd_code(++codes) + '\n';
    header_ += fmt::format("$var wire {} {} {} $end\n", signal.width, ending.substr(0, ending.size() - 1), signal.name);
  }
  change_scope(scope, {}, header_);
  header_ += "$upscope $end\n$enddefinitions $end\n";
  names_ = {};
}

void WaveFile::change(WaveTime time, Id id, std::string_view bits) {
  if (header_.empty()) make_header();
  std::string& lines = held_[time];
  const bool is_vector = bits.size() > 1;
  if (is_vector) lines += 'b';
  lines += bits;
  if (is_vector) lines += ' ';
  lines += endings_[id];
}

void WaveFile::write_before(WaveTime time) {
  constexpr std::size_t kPieceBytes = 64 << 10;
  for (auto next = held_.begin(); next != held_.end() && next->first < time; next = held_.erase(next)) {
    fmt::format_to(std::back_inserter(unsent_), "#{}\n{}", next->first, next->second);
  }
  if (unsent_.size() >= kPieceBytes) send();
}

void WaveFile::send() {
  if (!converter_) converter_.emplace(path_, header_.size()).write(header_);
  converter_->write(unsent_);
  unsent_.clear();
}

bool WaveFile::close(WaveTime end) {
  write_before(end);
  if (!converter_ && unsent_.empty()) return false;
  unsent_ += fmt::format("#{}\n", end);
  send();
  converter_->close();
  return true;
}

}  // namespace vp
