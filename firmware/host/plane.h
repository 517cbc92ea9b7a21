// Images of fixed-point numbers, and the separable filter that sift and stitch share.
#ifndef VP_PLANE_H_
#define VP_PLANE_H_

#include <stdint.h>

#include "kernel.h"

#define WEIGHT_BITS 16

typedef struct {
  long width;
  long height;
  int32_t* cells;
} Plane;

typedef struct {
  long radius;
  // 2 x radius + 1 of them, which add up to 1 << WEIGHT_BITS.
  const int32_t* weights;
} Filter;

#define FILTER_OF(weights) \
  { sizeof(weights) / sizeof((weights)[0]) / 2, weights }

PER_CELL int32_t* at(const Plane* plane, long x, long y) { return &plane->cells[y * plane->width + x]; }

PER_CELL long clamp_index(long index, long length) { return index < 0 ? 0 : index < length ? index : length - 1; }

// Beyond its ends, the line repeats its first and its last cell.
PER_CELL int32_t filter_line(const Filter* filter, const int32_t* line, long stride, long length, long centre) {
  const int32_t* weight = filter->weights;
  const long end = centre + filter->radius + 1;
  const long end_inside = end < length ? end : length;
  int64_t sum = 1 << (WEIGHT_BITS - 1);
  long tap = centre - filter->radius;
  for (; tap < 0; ++tap) sum += (int64_t)*weight++ * line[0];
  for (; tap < end_inside; ++tap) sum += (int64_t)*weight++ * line[tap * stride];
  for (; tap < end; ++tap) sum += (int64_t)*weight++ * line[(length - 1) * stride];
  return (int32_t)(sum >> WEIGHT_BITS);
}

KERNEL static void blur_rows(const Plane* from, const Filter* filter, const Plane* to) {
  for (long y = 0; y < from->height; ++y) {
    for (long x = 0; x < from->width; ++x) *at(to, x, y) = filter_line(filter, at(from, 0, y), 1, from->width, x);
  }
}

// Each tap is a row away from the last.
KERNEL static void blur_columns(const Plane* from, const Filter* filter, const Plane* to) {
  for (long y = 0; y < from->height; ++y) {
    for (long x = 0; x < from->width; ++x) {
      *at(to, x, y) = filter_line(filter, at(from, x, 0), from->width, from->height, y);
    }
  }
}

static void blur(const Plane* from, const Filter* filter, const Plane* scratch, const Plane* to) {
  blur_rows(from, filter, scratch);
  blur_columns(scratch, filter, to);
}

KERNEL static void subsample(const Plane* from, long step, const Plane* to) {
  for (long y = 0; y < to->height; ++y) {
    for (long x = 0; x < to->width; ++x) *at(to, x, y) = *at(from, step * x, step * y);
  }
}

#endif  // VP_PLANE_H_
