#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "platform/guest/image.h"

namespace vp::bench {

/// Serves a Verilated core's AXI pins from an array, a beat per cycle. Writes are whole beats, as a cache's are.
class PinMemory {
 public:
  explicit PinMemory(const Image& image) {
    for (const Image::Segment& segment : image.segments) {
      std::memcpy(&word(segment.address), segment.bytes.data(), segment.bytes.size());
    }
  }

  template <typename Core>
  void drive(Core& core) {
    core.ar_ready_i = read_.beats == 0;
    core.r_valid_i = read_.beats != 0;
    core.r_last_i = read_.beats == 1;
    core.r_id_i = read_.id;
    core.r_data_i = word(read_.address);
    core.aw_ready_i = write_.beats == 0 && !answering_;
    core.w_ready_i = write_.beats != 0;
    core.b_valid_i = answering_;
    core.b_id_i = write_.id;
  }

  template <typename Core>
  void sample(const Core& core) {
    if (core.r_valid_i && core.r_ready_o) read_.advance();
    if (core.ar_valid_o && core.ar_ready_i) read_ = {core.ar_addr_o, core.ar_len_o + 1U, core.ar_id_o};
    if (core.b_valid_i && core.b_ready_o) answering_ = false;
    if (core.w_valid_o && core.w_ready_i) {
      word(write_.address) = core.w_data_o;
      write_.advance();
      answering_ = write_.beats == 0;
    }
    if (core.aw_valid_o && core.aw_ready_i) write_ = {core.aw_addr_o, core.aw_len_o + 1U, core.aw_id_o};
  }

  std::uint64_t& word(Address address) { return words_[address / sizeof(std::uint64_t) % kWords]; }

 private:
  static constexpr std::size_t kWords = (64 << 20) / sizeof(std::uint64_t);  // One program's part of DRAM.

  struct Burst {
    Address address = 0;
    unsigned beats = 0;
    std::uint8_t id = 0;
    void advance() {
      address += sizeof(std::uint64_t);
      --beats;
    }
  };

  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(kWords);
  Burst read_;
  Burst write_;
  bool answering_ = false;
};

}  // namespace vp::bench
