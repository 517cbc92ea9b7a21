// The feature stage of image stitching, in fixed point: Harris corners, spread over the image, each with a patch.
// The platform fills stitch_image, and checks stitch_count and stitch_features afterwards.
#include <stdbool.h>
#include <vp/host.h>

#include "plane.h"

#ifndef IMAGE_WIDTH
#define IMAGE_WIDTH 128
#define IMAGE_HEIGHT 96
#endif

#define PIXELS (IMAGE_WIDTH * IMAGE_HEIGHT)
// Grey levels and the patches have 8 bits of fraction. The product of two differences then still fits 32 bits.
#define ONE 256
#define SUPPRESSION_RADIUS 24
#define MOST_FEATURES 1024
#define PATCH_STEP 5
#define PATCH_SIDE 8
#define PATCH_CELLS (PATCH_SIDE * PATCH_SIDE)

typedef struct {
  int32_t x, y;
  int32_t strength;
} Corner;

typedef struct {
  Corner corner;
  // Squared, to the nearest corner that is clearly stronger; INT32_MAX if there is none.
  int32_t distance;
  int32_t patch[PATCH_CELLS];
} Feature;

int32_t stitch_image[PIXELS];
uint32_t stitch_count;
Feature stitch_features[MOST_FEATURES];

// No two maxima touch.
static Corner corners[PIXELS / 4];
static long corner_count;

static const int32_t binomial5[] = {4096, 16384, 24576, 16384, 4096};
static const int32_t binomial3[] = {16384, 32768, 16384};
static const Filter wide = FILTER_OF(binomial5);
static const Filter narrow = FILTER_OF(binomial3);

// Each pass writes a fresh image, as in the benchmark.
enum {
  kScaled,
  kScratch,
  kSmooth,
  kDx,
  kDy,
  kProducts,
  kTensor = kProducts + 3,
  kResponse = kTensor + 3,
  kSmoother,
  kCoarse,
  kPlanes
};
static int32_t storage[kPlanes][PIXELS];

KERNEL void scale_image(const Plane* to) {
  for (long cell = 0; cell < PIXELS; ++cell) to->cells[cell] = stitch_image[cell] * ONE;
}

KERNEL void take_gradients(const Plane* image, const Plane* dx, const Plane* dy) {
  for (long y = 0; y < IMAGE_HEIGHT; ++y) {
    for (long x = 0; x < IMAGE_WIDTH; ++x) {
      *at(dx, x, y) = *at(image, clamp_index(x + 1, IMAGE_WIDTH), y) - *at(image, clamp_index(x - 1, IMAGE_WIDTH), y);
      *at(dy, x, y) = *at(image, x, clamp_index(y + 1, IMAGE_HEIGHT)) - *at(image, x, clamp_index(y - 1, IMAGE_HEIGHT));
    }
  }
}

KERNEL void multiply_images(const Plane* first, const Plane* second, const Plane* to) {
  for (long cell = 0; cell < PIXELS; ++cell) to->cells[cell] = first->cells[cell] * second->cells[cell];
}

// The determinant over the trace.
KERNEL void harris_response(const Plane tensor[3], const Plane* to) {
  for (long cell = 0; cell < PIXELS; ++cell) {
    const int64_t xx = tensor[0].cells[cell];
    const int64_t xy = tensor[1].cells[cell];
    const int64_t yy = tensor[2].cells[cell];
    to->cells[cell] = xx + yy == 0 ? 0 : (xx * yy - xy * xy) / (xx + yy);
  }
}

// Of equal neighbours, the first is the maximum.
KERNEL void find_corners(const Plane* response) {
  for (int32_t y = 1; y < IMAGE_HEIGHT - 1; ++y) {
    for (int32_t x = 1; x < IMAGE_WIDTH - 1; ++x) {
      const int32_t* here = at(response, x, y);
      const int32_t* above = here - IMAGE_WIDTH;
      const int32_t* below = here + IMAGE_WIDTH;
      if (*here > 0 && *here > above[-1] && *here > above[0] && *here > above[1] && *here > here[-1] &&
          *here >= here[1] && *here >= below[-1] && *here >= below[0] && *here >= below[1]) {
        corners[corner_count++] = (Corner){x, y, *here};
      }
    }
  }
}

PER_CELL bool comes_after(const Corner* a, const Corner* b) {
  if (a->strength != b->strength) return a->strength < b->strength;
  return a->y != b->y ? a->y > b->y : a->x > b->x;
}

PER_CELL void sink(Corner corner, long place, long heap_size) {
  for (long child = 2 * place + 1; child < heap_size; place = child, child = 2 * place + 1) {
    if (child + 1 < heap_size && comes_after(&corners[child + 1], &corners[child])) ++child;
    if (!comes_after(&corners[child], &corner)) break;
    corners[place] = corners[child];
  }
  corners[place] = corner;
}

// Heapsort, strongest first.
KERNEL void sort_corners(void) {
  for (long place = corner_count / 2; place-- > 0;) sink(corners[place], place, corner_count);
  for (long last = corner_count - 1; last > 0; --last) {
    const Corner displaced = corners[last];
    corners[last] = corners[0];
    sink(displaced, 0, last);
  }
}

// Adaptive non-maximal suppression: a corner gives way to a near one if it has less than 0.9 of that one's strength.
KERNEL void suppress_corners(void) {
  for (const Corner* corner = corners; corner != corners + corner_count && stitch_count < MOST_FEATURES; ++corner) {
    int32_t nearest = INT32_MAX;
    for (const Corner* other = corners; 9L * other->strength > 10L * corner->strength; ++other) {
      const int32_t across = other->x - corner->x;
      const int32_t down = other->y - corner->y;
      if (across * across + down * down < nearest) nearest = across * across + down * down;
    }
    if (nearest <= SUPPRESSION_RADIUS * SUPPRESSION_RADIUS) continue;
    stitch_features[stitch_count].corner = *corner;
    stitch_features[stitch_count++].distance = nearest;
  }
}

static int64_t square_root(int64_t square) {
  int64_t root = 0;
  for (int64_t bit = 1L << 30; bit != 0; bit >>= 1) {
    if ((root + bit) * (root + bit) <= square) root += bit;
  }
  return root;
}

// To a mean of 0 and a deviation of ONE. A flat patch becomes all 0.
static void normalise(int32_t patch[PATCH_CELLS]) {
  int32_t sum = 0;
  for (int cell = 0; cell < PATCH_CELLS; ++cell) sum += patch[cell];
  int64_t squares = 0;
  for (int cell = 0; cell < PATCH_CELLS; ++cell) {
    patch[cell] = patch[cell] * PATCH_CELLS - sum;
    squares += (int64_t)patch[cell] * patch[cell];
  }
  const int64_t deviation = square_root(squares / (int64_t)PATCH_CELLS);
  for (int cell = 0; cell < PATCH_CELLS && deviation != 0; ++cell) patch[cell] = (int64_t)patch[cell] * ONE / deviation;
}

KERNEL void cut_patches(const Plane* coarse) {
  for (Feature* feature = stitch_features; feature != stitch_features + stitch_count; ++feature) {
    const long left = feature->corner.x / PATCH_STEP - PATCH_SIDE / 2 + 1;
    const long top = feature->corner.y / PATCH_STEP - PATCH_SIDE / 2 + 1;
    for (long y = 0; y < PATCH_SIDE; ++y) {
      for (long x = 0; x < PATCH_SIDE; ++x) {
        feature->patch[y * PATCH_SIDE + x] =
            *at(coarse, clamp_index(left + x, coarse->width), clamp_index(top + y, coarse->height));
      }
    }
    normalise(feature->patch);
  }
}

int main(void) {
  Plane planes[kPlanes];
  for (int index = 0; index < kPlanes; ++index) planes[index] = (Plane){IMAGE_WIDTH, IMAGE_HEIGHT, storage[index]};
  planes[kCoarse].width = (IMAGE_WIDTH + PATCH_STEP - 1) / PATCH_STEP;
  planes[kCoarse].height = (IMAGE_HEIGHT + PATCH_STEP - 1) / PATCH_STEP;

  vp_measure_begin();
  scale_image(&planes[kScaled]);
  blur(&planes[kScaled], &wide, &planes[kScratch], &planes[kSmooth]);
  take_gradients(&planes[kSmooth], &planes[kDx], &planes[kDy]);
  multiply_images(&planes[kDx], &planes[kDx], &planes[kProducts]);
  multiply_images(&planes[kDx], &planes[kDy], &planes[kProducts + 1]);
  multiply_images(&planes[kDy], &planes[kDy], &planes[kProducts + 2]);
  for (int index = 0; index < 3; ++index) {
    blur(&planes[kProducts + index], &narrow, &planes[kScratch], &planes[kTensor + index]);
  }
  harris_response(&planes[kTensor], &planes[kResponse]);
  find_corners(&planes[kResponse]);
  sort_corners();
  suppress_corners();
  blur(&planes[kSmooth], &wide, &planes[kScratch], &planes[kSmoother]);
  subsample(&planes[kSmoother], PATCH_STEP, &planes[kCoarse]);
  cut_patches(&planes[kCoarse]);
  vp_measure_end();
  return 0;
}
