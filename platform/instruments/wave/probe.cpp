#include "platform/instruments/wave/probe.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "common/text.h"

namespace vp {

void Probe::declare(WaveFile& file) {
  file_ = &file;
  sample(0);
}

void Probe::record(Cycle now) {
  if (std::exchange(rested_, at_rest()) && rested_) return;
  next_ = 0;
  time_ = time_of(now);
  sample(now);
}

void Probe::begin_transfer(std::string_view prefix, bool valid) {
  prefix_ = prefix;
  valid_ = valid;
  put(prefix, "valid", 1, valid ? 1 : 0);
}

void Probe::show(std::string_view prefix, std::string_view name, unsigned width, std::optional<std::uint64_t> value) {
  if (next_ == signals_.size()) {
    const std::vector<std::string_view> scope = split(scope_, '.');
    const std::string range = width > 1 ? fmt::format(" [{}:0]", width - 1) : "";
    signals_.push_back(
        {file_->declare({{scope.begin(), scope.end()}, fmt::format("{}{}{}", prefix, name, range), width})});
    return;
  }
  Shown& signal = signals_[next_];
  signal.written = true;
  signal.value = value;
  std::array<char, 64> bits{};
  for (unsigned bit = 0; bit < width; ++bit) bits[width - 1 - bit] = value ? "01"[*value >> bit & 1] : 'z';
  file_->change(time_, signal.id, {bits.data(), width});
}

}  // namespace vp
