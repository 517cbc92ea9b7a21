#pragma once

#include <fmt/core.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/text.h"
#include "platform/instruments/wave/wave_file.h"
#include "platform/soc/soc.h"

namespace vp {

/// Turns what a C++ block does into signals, with one value for each cycle.
class Probe {
 public:
  /// `scope` has dots between its parts.
  explicit Probe(std::string scope) : scope_(std::move(scope)) {}
  virtual ~Probe() = default;

  /// Before cycle 0.
  void declare(WaveFile& file) {
    file_ = &file;
    sample(0);
  }

  /// At the start of each cycle of the window.
  virtual void before_cycle() {}

  /// At its end.
  void record(Cycle now) {
    if (std::exchange(rested_, at_rest()) && rested_) return;
    next_ = 0;
    time_ = time_of(now);
    sample(now);
  }

 protected:
  /// Calls put() for the same signals in the same order each time. The first call, before cycle 0, declares them.
  virtual void sample(Cycle now) = 0;
  /// If this is true in two cycles in a row, the second has the values of the first.
  virtual bool at_rest() const { return false; }

  /// A signal without a value floats.
  void put(std::string_view name, unsigned width, std::optional<std::uint64_t> value) { put({}, name, width, value); }
  void put_bit(std::string_view name, bool value) { put(name, 1, value ? 1 : 0); }

  /// Puts <prefix>valid. The signals of put_field() that follow have that prefix, and float unless it is set.
  void begin_transfer(std::string_view prefix, bool valid) {
    prefix_ = prefix;
    valid_ = valid;
    put(prefix, "valid", 1, valid ? 1 : 0);
  }

  void put_field(std::string_view name, unsigned width, std::uint64_t value) {
    put(prefix_, name, width, valid_ ? std::optional(value) : std::nullopt);
  }

 private:
  struct Shown {
    WaveFile::Id id = 0;
    bool written = false;
    std::optional<std::uint64_t> value{};
  };

  void put(std::string_view prefix, std::string_view name, unsigned width, std::optional<std::uint64_t> value) {
    const bool unchanged = next_ < signals_.size() && signals_[next_].written && signals_[next_].value == value;
    if (!unchanged) show(prefix, name, width, value);
    ++next_;
  }

  void show(std::string_view prefix, std::string_view name, unsigned width, std::optional<std::uint64_t> value) {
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

  std::string scope_;
  WaveFile* file_ = nullptr;
  std::vector<Shown> signals_;
  std::size_t next_ = 0;
  WaveTime time_ = 0;
  std::string_view prefix_;
  bool valid_ = false;
  bool rested_ = false;
};

/// Of all blocks and wires. Call it before elaboration.
std::vector<std::unique_ptr<Probe>> probe_blocks(Soc& soc);
std::unique_ptr<Probe> probe_link(SubordinatePort& port, const Clock& clock);
std::unique_ptr<Probe> probe_snoops(Tile& tile);

}  // namespace vp
