#pragma once

#include <any>
#include <map>
#include <typeindex>

namespace vp {

/// Holds what instruments and workloads keep for themselves: one value of each type, which starts as its default.
class Parts {
 public:
  template <typename Part>
  Part& part() {
    std::any& held = parts_[typeid(Part)];
    return held.has_value() ? std::any_cast<Part&>(held) : held.emplace<Part>();
  }
  template <typename Part>
  const Part& part() const {
    static const Part untouched{};
    const auto held = parts_.find(typeid(Part));
    return held == parts_.end() ? untouched : std::any_cast<const Part&>(held->second);
  }

 private:
  std::map<std::type_index, std::any> parts_;
};

}  // namespace vp
