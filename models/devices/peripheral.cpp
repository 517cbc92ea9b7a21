#include "models/devices/peripheral.h"

namespace vp {

Peripheral::Peripheral(const sc_core::sc_module_name& name, Clock& clock, Address base, Address size)
    : Block(name, clock),
      base_(base),
      size_(size),
      port_("bus", *this, [this](const WordAccess& access) { return serve_debug(access); }) {}

void Peripheral::declare(const std::vector<Register>& registers) {
  registers_.insert(registers_.end(), registers.begin(), registers.end());
}

Cycle Peripheral::tick(Cycle now) {
  while (const WordAccess* access = port_.poll()) port_.complete(serve(*access, Origin::kBus));
  return update(now);
}

std::uint32_t Peripheral::serve(const WordAccess& access, Origin origin) {
  for (const Register& entry : registers_) {
    const Address distance = access.address - base_ - entry.offset;
    if (distance >= entry.count * entry.stride || distance % entry.stride != 0) continue;
    const unsigned index = distance / entry.stride;
    if (access.write) {
      if (entry.write) entry.write(index, access);
      if (entry.after_write && origin == Origin::kBus) entry.after_write(index, access);
      return 0;
    }
    const std::uint32_t value = entry.read ? entry.read(index) : 0;
    if (entry.after_read && origin == Origin::kBus) entry.after_read(index);
    return value;
  }
  return 0;
}

std::optional<std::uint32_t> Peripheral::serve_debug(const WordAccess& access) {
  if (access.address - base_ >= size_) return std::nullopt;
  if (access.write) wake(clock().now() + 1);  // The outputs must follow the new value.
  return serve(access, Origin::kDebug);
}

}  // namespace vp
