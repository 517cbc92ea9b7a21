// Maximally stable extremal regions that are darker than their surroundings, by union-find.
// The platform fills mser_image, and checks mser_count and mser_regions afterwards.
#include <stdbool.h>
#include <vp/host.h>

#include "kernel.h"

#ifndef IMAGE_WIDTH
#define IMAGE_WIDTH 88
#define IMAGE_HEIGHT 66
#endif

#define PIXELS (IMAGE_WIDTH * IMAGE_HEIGHT)
#define GREY_LEVELS 256
#define DELTA 2
#define VARIATION_BITS 10
#define LEAST_AREA 25
#define NONE UINT32_MAX

// A pixel in the forest. A tree's root is always its latest pixel.
typedef struct {
  uint32_t parent;
  // Towards the root, with the path compressed.
  uint32_t shortcut;
  // 0 until the pixel has been added.
  uint32_t area;
  uint32_t region;
} Node;

// A connected set of pixels up to a grey level. Regions are numbered darkest first, so a parent follows its children.
typedef struct {
  uint32_t seed;
  uint32_t level;
  uint32_t area;
  // The whole image is its own parent.
  uint32_t parent;
  uint32_t area_below;
  uint32_t variation;
  uint32_t stable;
  // The smallest region of the result that contains this one, or NONE.
  uint32_t kept;
} Region;

typedef struct {
  // The last of its brightest pixels, as y x width + x.
  uint64_t seed;
  uint64_t area;
  // Sums over its pixels.
  uint64_t x, y, xx, xy, yy;
} Result;

uint32_t mser_image[PIXELS];
uint32_t mser_count;
// Each has 25 pixels, and is two thirds of the next at most: there cannot be more.
Result mser_regions[PIXELS / 8];

static uint32_t order[PIXELS];
static Node nodes[PIXELS];
static Region regions[PIXELS];
static uint32_t region_count;

KERNEL void sort_pixels(void) {
  static uint32_t next[GREY_LEVELS + 1];
  for (uint32_t pixel = 0; pixel < PIXELS; ++pixel) ++next[mser_image[pixel] + 1];
  for (uint32_t level = 1; level < GREY_LEVELS; ++level) next[level] += next[level - 1];
  for (uint32_t pixel = 0; pixel < PIXELS; ++pixel) order[next[mser_image[pixel]]++] = pixel;
}

PER_CELL uint32_t find_root(uint32_t pixel) {
  uint32_t root = pixel;
  while (nodes[root].shortcut != root) root = nodes[root].shortcut;
  while (pixel != root) {
    const uint32_t next = nodes[pixel].shortcut;
    nodes[pixel].shortcut = root;
    pixel = next;
  }
  return root;
}

PER_CELL void join(uint32_t pixel, long x, long y) {
  if (x < 0 || x >= IMAGE_WIDTH || y < 0 || y >= IMAGE_HEIGHT || nodes[y * IMAGE_WIDTH + x].area == 0) return;
  const uint32_t root = find_root(y * IMAGE_WIDTH + x);
  if (root == pixel) return;
  nodes[root].parent = nodes[root].shortcut = pixel;
  nodes[pixel].area += nodes[root].area;
}

KERNEL void grow_forest(void) {
  static const int8_t neighbours[8][2] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}};
  for (uint32_t rank = 0; rank < PIXELS; ++rank) {
    const uint32_t pixel = order[rank];
    const long x = pixel % IMAGE_WIDTH;
    const long y = pixel / IMAGE_WIDTH;
    nodes[pixel] = (Node){.parent = pixel, .shortcut = pixel, .area = 1, .region = NONE};
    for (int side = 0; side < 8; ++side) join(pixel, x + neighbours[side][0], y + neighbours[side][1]);
  }
}

// A tree that was merged across grey levels is a region.
KERNEL void list_regions(void) {
  for (uint32_t rank = 0; rank < PIXELS; ++rank) {
    const uint32_t pixel = order[rank];
    Node* node = &nodes[pixel];
    if (node->parent != pixel && mser_image[node->parent] == mser_image[pixel]) continue;
    node->region = region_count++;
    regions[node->region] = (Region){.seed = pixel, .level = mser_image[pixel], .area = node->area, .stable = true};
  }
  for (uint32_t rank = PIXELS; rank-- > 0;) {
    Node* node = &nodes[order[rank]];
    if (node->region == NONE) {
      node->region = nodes[node->parent].region;
    } else {
      regions[node->region].parent = nodes[node->parent].region;
    }
  }
}

PER_CELL bool is_whole_image(const Region* region) { return region->area == PIXELS; }

// A region stays the same until its parent's level, and is judged halfway there. So a flat shape does not vary at all.
PER_CELL uint32_t middle_level(const Region* region) {
  return (region->level + (is_whole_image(region) ? GREY_LEVELS : regions[region->parent].level) - 1) / 2;
}

// Variation = (area DELTA levels above - area DELTA levels below) / area.
KERNEL void measure_variation(void) {
  for (Region* region = regions; region != regions + region_count; ++region) {
    const uint32_t middle = middle_level(region);
    const Region* above = region;
    while (!is_whole_image(above) && regions[above->parent].level <= middle + DELTA) above = &regions[above->parent];
    if (region->level + DELTA <= middle) region->area_below = region->area;
    region->variation = ((uint64_t)(above->area - region->area_below) << VARIATION_BITS) / region->area;

    // Levels rise from parent to parent, so further ancestors find a larger part below them.
    Region* ancestor = region;
    for (int step = 0; step < DELTA && !is_whole_image(ancestor); ++step) {
      ancestor = &regions[ancestor->parent];
      if (region->level + DELTA <= middle_level(ancestor) && region->area > ancestor->area_below) {
        ancestor->area_below = region->area;
      }
    }
  }
}

// Keeps the local minima of the variation that are neither too small, too large, nor much like a kept ancestor.
KERNEL void select_regions(void) {
  for (Region* region = regions; region != regions + region_count; ++region) {
    Region* parent = &regions[region->parent];
    if (region->variation < parent->variation) parent->stable = false;
    if (parent->variation < region->variation) region->stable = false;
  }
  for (uint32_t index = region_count; index-- > 0;) {
    Region* region = &regions[index];
    region->kept = is_whole_image(region) ? NONE : regions[region->parent].kept;
    if (!region->stable || region->area < LEAST_AREA || region->area > PIXELS / 2) continue;
    if (region->kept != NONE && 2 * mser_regions[region->kept].area < 3 * (uint64_t)region->area) continue;
    region->kept = mser_count++;
    mser_regions[region->kept].seed = region->seed;
    mser_regions[region->kept].area = region->area;
  }
}

KERNEL void sum_moments(void) {
  for (uint64_t y = 0; y < IMAGE_HEIGHT; ++y) {
    for (uint64_t x = 0; x < IMAGE_WIDTH; ++x) {
      const uint32_t kept = regions[nodes[y * IMAGE_WIDTH + x].region].kept;
      if (kept == NONE) continue;
      Result* result = &mser_regions[kept];
      result->x += x;
      result->y += y;
      result->xx += x * x;
      result->xy += x * y;
      result->yy += y * y;
    }
  }
  for (uint32_t index = mser_count; index-- > 0;) {
    const Result* inner = &mser_regions[index];
    const uint32_t kept = regions[regions[nodes[inner->seed].region].parent].kept;
    if (kept == NONE) continue;
    Result* outer = &mser_regions[kept];
    outer->x += inner->x;
    outer->y += inner->y;
    outer->xx += inner->xx;
    outer->xy += inner->xy;
    outer->yy += inner->yy;
  }
}

int main(void) {
  vp_measure_begin();
  sort_pixels();
  grow_forest();
  list_regions();
  measure_variation();
  select_regions();
  sum_moments();
  vp_measure_end();
  return 0;
}
