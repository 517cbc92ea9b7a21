#include "models/registers/register_map.h"

#include <fmt/core.h>

#include <bit>

namespace vp {
namespace {

std::string name_of(const RegisterMap::Place& place) {
  std::string name = place.row.name;
  if (place.row.count > 1) name += fmt::format("[{}]", place.index);
  if (place.byte != 0) name += fmt::format("+{:#x}", place.byte);
  return name;
}

}  // namespace

std::optional<RegisterMap::Place> RegisterMap::find(Address offset, bool write) const {
  std::optional<Place> found;
  for (const Register& row : rows_) {
    const Address distance = offset - row.offset;
    if (distance >= row.count * row.stride || distance % row.stride >= row.bytes || (row.when && !row.when())) continue;
    const Place place{row, static_cast<unsigned>(distance / row.stride), distance % row.stride};
    if (row.permits(write)) return place;
    if (!found) found.emplace(place);
  }
  return found;
}

void RegisterMap::write_log(Address offset, WordAccess access, std::uint32_t read_data, Cycle now) const {
  if (access.strobe == 0) return;
  const unsigned lane = std::countr_zero(access.strobe);
  const unsigned bytes = std::bit_width(access.strobe) - lane;
  const std::optional<Place> place = find(offset + lane, access.write);
  LogLevel level = access.write ? LogLevel::kInfo : LogLevel::kDebug;
  const char* problem = "";
  if (!place || !place->row.permits(access.write)) {
    level = LogLevel::kWarn;
    problem = !place ? " (no register)" : access.write ? " (read-only)" : " (write-only)";
  }
  if (!logger_.shows(level)) return;

  if (!access.write) access.data = read_data;
  logger_.write(level, now,
                fmt::format("{} {} = 0x{:0{}x}{}", access.write ? "write" : "read",
                            place ? name_of(*place) : fmt::format("{:#x}", access.address + lane),
                            access.merged(0) >> 8 * lane, 2 * bytes, problem));
}

}  // namespace vp
