#pragma once

#include <array>
#include <cstdint>

#include "models/bus/cycle.h"

namespace vp::cva6 {

/// Physical memory protection: 8 entries with a grain of 8 bytes (pmp, and its part of csr_regfile).
class Pmp {
 public:
  enum Access : std::uint8_t { kRead = 1, kWrite = 2, kExecute = 4 };

  std::uint64_t configs() const;
  void set_configs(std::uint64_t value);
  std::uint64_t address(unsigned entry) const;
  std::uint64_t written_address(unsigned entry) const { return addresses_.at(entry); }
  void set_address(unsigned entry, std::uint64_t value);

  /// If not, machine mode may do anything.
  bool any_locked() const { return (configs() & 0x8080808080808080U) != 0; }
  bool allows(Address address, Access access, unsigned privilege) const;
  /// The entries judge all of these bytes alike.
  bool is_uniform(Address base, Address bytes) const;

 private:
  static constexpr unsigned kEntries = 8;

  /// What an entry matches, worked out when it changes.
  struct Range {
    Address base = 0;
    Address bytes = 0;
  };

  void update_ranges();

  std::array<Range, kEntries> ranges_{};
  std::array<std::uint8_t, kEntries> configs_{};
  std::array<std::uint64_t, kEntries> addresses_{};
};

}  // namespace vp::cva6
