#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "platform/guest/image.h"

// What the entries of vp/log.h mean.

namespace vp {

struct LogDescriptor {
  struct Field {
    std::string name;
    bool is_signed = false;
  };

  /// A record's name, or empty for text.
  std::string record;
  std::vector<Field> fields{};
  std::string format{};
};

/// By their offset. Throws InputError for a format or a record that cannot be printed.
std::map<std::uint32_t, LogDescriptor> log_descriptors(const Image& firmware);

/// As printf would. `read_string` gives the text at an address, for %s.
std::string format_log_text(std::string_view format, std::span<const std::uint32_t> words,
                            const std::function<std::string(std::uint32_t)>& read_string);

}  // namespace vp
