#include "platform/workloads/mser/mser.h"

#include <deque>

namespace vp {
namespace {

constexpr int kDelta = 2;
constexpr std::uint64_t kLeastArea = 25;
constexpr std::uint64_t kVariationUnit = 1024;

/// A connected set of the pixels up to `level`, of which at least one has that level.
struct Component {
  int level = 0;
  StableRegion sums{};
  Component* parent = nullptr;
  std::vector<const Component*> children{};

  /// What it has become, or the largest part that is left of it, at another threshold.
  std::uint64_t area_at(int threshold) const {
    if (parent != nullptr && parent->level <= threshold) return parent->area_at(threshold);
    if (level <= threshold) return sums.area;
    std::uint64_t largest = 0;
    for (const Component* child : children) largest = std::max(largest, child->area_at(threshold));
    return largest;
  }

  std::uint64_t variation() const {
    const int last_level = parent != nullptr ? parent->level - 1 : kWhite;
    const int middle = (level + last_level) / 2;
    return kVariationUnit * (area_at(middle + kDelta) - area_at(middle - kDelta)) / sums.area;
  }
};

/// `owners` has the largest component so far of each pixel.
void flood(const Plane& image, Component& component, std::vector<Component*>& owners) {
  std::vector<std::pair<int, int>> open;
  const auto reach = [&](int x, int y) {
    if (x < 0 || y < 0 || x >= image.width || y >= image.height || image(x, y) > component.level) return;
    Component*& owner = owners[y * image.width + x];
    if (owner == &component) return;
    if (owner != nullptr && owner->parent == nullptr) {
      owner->parent = &component;
      component.children.push_back(owner);
    }
    owner = &component;
    open.emplace_back(x, y);
  };
  StableRegion& sums = component.sums;
  reach(static_cast<int>(sums.seed % image.width), static_cast<int>(sums.seed / image.width));
  while (!open.empty()) {
    const auto [x, y] = open.back();
    open.pop_back();
    sums = {sums.seed, sums.area + 1, sums.x + x, sums.y + y, sums.xx + x * x, sums.xy + x * y, sums.yy + y * y};
    for (int neighbour = 0; neighbour < 9; ++neighbour) reach(x + neighbour % 3 - 1, y + neighbour / 3 - 1);
  }
}

/// Darkest first.
std::deque<Component> find_components(const Plane& image) {
  std::deque<Component> components;
  std::vector<Component*> owners(image.cells.size());
  for (int level = 0; level <= kWhite; ++level) {
    for (std::size_t pixel = owners.size(); pixel-- > 0;) {
      if (image.cells[pixel] != level || owners[pixel] != nullptr) continue;
      flood(image, components.emplace_back(Component{.level = level, .sums = {.seed = pixel}}), owners);
    }
  }
  return components;
}

/// `outer_area` is that of the nearest kept ancestor, or 0.
void keep_stable(const Component& component, std::uint64_t most_area, std::uint64_t outer_area,
                 std::vector<StableRegion>& kept) {
  const std::uint64_t area = component.sums.area;
  if (area < kLeastArea) return;
  const auto is_steadier = [own = component.variation()](const Component* other) {
    return other != nullptr && other->variation() < own;
  };
  if (area <= most_area && (outer_area == 0 || 2 * (outer_area - area) >= area) && !is_steadier(component.parent) &&
      std::ranges::none_of(component.children, is_steadier)) {
    kept.push_back(component.sums);
    outer_area = area;
  }
  for (const Component* child : component.children) keep_stable(*child, most_area, outer_area, kept);
}

}  // namespace

std::vector<StableRegion> compute_mser(const Plane& image) {
  const std::deque<Component> components = find_components(image);
  std::vector<StableRegion> kept;
  keep_stable(components.back(), image.cells.size() / 2, 0, kept);
  std::ranges::sort(kept, std::greater(),
                    [&](const StableRegion& region) { return std::pair(image.cells[region.seed], region.seed); });
  return kept;
}

void register_mser(Registry& registry) {
  register_image_kernel(registry, kMserSizes, {.width = 88, .height = 66},
                        [](const Plane& image) { return list_outputs(kMserSizes, "regions", compute_mser(image)); });
}

}  // namespace vp
