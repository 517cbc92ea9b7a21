#include "platform/sim/key.h"

#include <type_traits>

namespace vp {
namespace {

/// The alternative of Value that holds a field of this type.
template <typename Field>
using Held = std::conditional_t<std::is_integral_v<Field> && !std::is_same_v<Field, bool>, std::int64_t, Field>;

template <typename Field>
void store_value(Field* field, const Value& value) {
  *field = static_cast<Field>(std::get<Held<Field>>(value));
}
void store_value(Fidelity* field, const Value& value) { *field = fidelity_named(std::get<std::string>(value)); }

template <typename Field>
Value load_value(const Field* field) {
  return static_cast<Held<Field>>(*field);
}
Value load_value(const Fidelity* field) { return std::string(to_string(*field)); }

}  // namespace

void Key::set(RunConfig& config, const Value& value) const {
  std::visit([&value](auto* target) { store_value(target, value); }, field(config));
}

Value Key::get(RunConfig& config) const {
  return std::visit([](const auto* source) { return load_value(source); }, field(config));
}

}  // namespace vp
