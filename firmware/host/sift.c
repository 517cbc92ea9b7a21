// The keypoint detector of SIFT, in fixed point: white is 65,535, and positions have 8 bits of fraction.
// The platform fills sift_image, and checks sift_count and sift_keypoints afterwards.
#include <stdbool.h>
#include <stdlib.h>
#include <vp/host.h>

#include "plane.h"

#ifndef IMAGE_WIDTH
#define IMAGE_WIDTH 32
#define IMAGE_HEIGHT 32
#endif

#define PIXELS (IMAGE_WIDTH * IMAGE_HEIGHT)
#define STEPS 3
#define GAUSSIANS (STEPS + 3)
#define LEAST_SIDE 16
#define BORDER 5
#define ONE 256
#define THRESHOLD 437  // 0.04 / 6 of white.
#define EDGE_RATIO 10
#define MOST_FITS 5
// The blur leaves far fewer extrema than this.
#define CAPACITY (PIXELS / 4)

typedef struct {
  int32_t x, y, level;
} Sample;

typedef struct {
  // In pixels of the image.
  int32_t x, y;
  // Sigma is 0.8 x 2^(scale / 3) pixels.
  int32_t scale;
  // Above 0 for a dark spot.
  int32_t contrast;
} Keypoint;

// The derivatives by x, y and level, all times 4, and the way to the extremum of the quadratic that they describe.
typedef struct {
  int64_t gradient[3];
  int64_t hessian[3][3];
  int64_t offset[3];
} Fit;

int32_t sift_image[PIXELS];
uint32_t sift_count;
Keypoint sift_keypoints[CAPACITY];

static int32_t storage[2 * GAUSSIANS - 1][4 * PIXELS];
static Plane gaussians[GAUSSIANS];
static Plane differences[GAUSSIANS - 1];
static Sample extrema[CAPACITY];

// The first takes the doubled image from a sigma of 1 to 1.6, and each other one multiplies sigma by 2^(1/3).
static const int32_t gaussian0[] = {7, 124, 1170, 5808, 15193, 20932, 15193, 5808, 1170, 124, 7};
static const int32_t gaussian1[] = {5, 104, 1069, 5639, 15290, 21322, 15290, 5639, 1069, 104, 5};
static const int32_t gaussian2[] = {1, 9, 90, 593, 2569, 7321, 13724, 16922, 13724, 7321, 2569, 593, 90, 9, 1};
static const int32_t gaussian3[] = {3,     21,   116,  496,  1626, 4096, 7923, 11771, 13432,
                                    11771, 7923, 4096, 1626, 496,  116,  21,   3};
static const int32_t gaussian4[] = {3,    13,   52,   181,  535,  1334, 2819, 5045, 7645, 9810, 10662,
                                    9810, 7645, 5045, 2819, 1334, 535,  181,  52,   13,   3};
static const int32_t gaussian5[] = {1,    4,    15,   45,   122,  296,  650, 1284, 2285, 3661, 5281, 6862, 8030, 8464,
                                    8030, 6862, 5281, 3661, 2285, 1284, 650, 296,  122,  45,   15,   4,    1};
static const Filter filters[GAUSSIANS] = {FILTER_OF(gaussian0), FILTER_OF(gaussian1), FILTER_OF(gaussian2),
                                          FILTER_OF(gaussian3), FILTER_OF(gaussian4), FILTER_OF(gaussian5)};

KERNEL void double_image(const Plane* from, const Plane* to) {
  for (long y = 0; y < to->height; ++y) {
    const int32_t* upper = at(from, 0, y / 2);
    const int32_t* lower = at(from, 0, clamp_index((y + 1) / 2, from->height));
    for (long x = 0; x < to->width; ++x) {
      const long right = clamp_index((x + 1) / 2, from->width);
      *at(to, x, y) = (upper[x / 2] + upper[right] + lower[x / 2] + lower[right]) * (UINT16_MAX / UINT8_MAX) / 4;
    }
  }
}

KERNEL void subtract_images(const Plane* from, const Plane* less, const Plane* to) {
  for (long cell = 0; cell < to->width * to->height; ++cell) to->cells[cell] = from->cells[cell] - less->cells[cell];
}

PER_CELL bool is_extremum(long x, long y, long level) {
  const int32_t value = *at(&differences[level], x, y);
  if (5 * abs(value) <= 4 * THRESHOLD) return false;
  for (long layer = level - 1; layer <= level + 1; ++layer) {
    for (long row = y - 1; row <= y + 1; ++row) {
      for (long column = x - 1; column <= x + 1; ++column) {
        const int32_t other = *at(&differences[layer], column, row);
        if ((value > 0 ? other >= value : other <= value) && (layer != level || row != y || column != x)) return false;
      }
    }
  }
  return true;
}

KERNEL long find_extrema(void) {
  long count = 0;
  for (int32_t level = 1; level <= STEPS; ++level) {
    for (int32_t y = BORDER; y < differences[0].height - BORDER; ++y) {
      for (int32_t x = BORDER; x < differences[0].width - BORDER; ++x) {
        if (!is_extremum(x, y, level)) continue;
        if (sift_count + count == CAPACITY) exit(EXIT_FAILURE);
        extrema[count++] = (Sample){x, y, level};
      }
    }
  }
  return count;
}

PER_CELL int64_t difference_near(const Sample* sample, int first_axis, int first_step, int second_axis,
                                 int second_step) {
  long place[3] = {sample->x, sample->y, sample->level};
  place[first_axis] += first_step;
  place[second_axis] += second_step;
  return *at(&differences[place[2]], place[0], place[1]);
}

static int64_t determinant(const int64_t* a, const int64_t* b, const int64_t* c) {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// False if the quadratic has no single extremum.
static bool fit_quadratic(const Sample* sample, Fit* fit) {
  const int64_t centre = difference_near(sample, 0, 0, 0, 0);
  for (int i = 0; i < 3; ++i) {
    const int64_t after = difference_near(sample, i, 1, i, 0);
    const int64_t before = difference_near(sample, i, -1, i, 0);
    fit->gradient[i] = 2 * (after - before);
    fit->hessian[i][i] = 4 * (after + before - 2 * centre);
    for (int j = 0; j < i; ++j) {
      fit->hessian[i][j] = fit->hessian[j][i] =
          difference_near(sample, i, 1, j, 1) + difference_near(sample, i, -1, j, -1) -
          difference_near(sample, i, 1, j, -1) - difference_near(sample, i, -1, j, 1);
    }
  }
  // Cramer's rule.
  const int64_t divisor = determinant(fit->hessian[0], fit->hessian[1], fit->hessian[2]);
  if (divisor == 0) return false;
  fit->offset[0] = -ONE * determinant(fit->gradient, fit->hessian[1], fit->hessian[2]) / divisor;
  fit->offset[1] = -ONE * determinant(fit->hessian[0], fit->gradient, fit->hessian[2]) / divisor;
  fit->offset[2] = -ONE * determinant(fit->hessian[0], fit->hessian[1], fit->gradient) / divisor;
  return true;
}

// One pixel towards an extremum that is more than 0.6 away, but not into the border.
static int32_t step_towards(int64_t offset, long position, long length) {
  if (5 * offset > 3 * ONE && position + 1 < length - BORDER) return 1;
  return 5 * offset < -3 * ONE && position > BORDER ? -1 : 0;
}

static bool settle(Sample* sample, Fit* fit) {
  for (int fits = 1; fit_quadratic(sample, fit); ++fits) {
    const int32_t right = step_towards(fit->offset[0], sample->x, differences[0].width);
    const int32_t down = step_towards(fit->offset[1], sample->y, differences[0].height);
    if ((right == 0 && down == 0) || fits == MOST_FITS) {
      return 2 * labs(fit->offset[0]) < 3 * ONE && 2 * labs(fit->offset[1]) < 3 * ONE &&
             2 * labs(fit->offset[2]) < 3 * ONE;
    }
    sample->x += right;
    sample->y += down;
  }
  return false;
}

static bool is_edge(const Fit* fit) {
  const int64_t trace = fit->hessian[0][0] + fit->hessian[1][1];
  const int64_t product = fit->hessian[0][0] * fit->hessian[1][1] - fit->hessian[0][1] * fit->hessian[0][1];
  return EDGE_RATIO * trace * trace >= product * (EDGE_RATIO + 1) * (EDGE_RATIO + 1);
}

KERNEL void refine_keypoints(long count, int octave) {
  for (Sample* sample = extrema; sample != extrema + count; ++sample) {
    Fit fit;
    if (!settle(sample, &fit) || is_edge(&fit)) continue;
    int64_t rise = 0;
    for (int axis = 0; axis < 3; ++axis) rise += fit.gradient[axis] * fit.offset[axis];
    const int64_t contrast = difference_near(sample, 0, 0, 0, 0) + rise / (2L * 4 * ONE);
    if (labs(contrast) <= THRESHOLD) continue;
    sift_keypoints[sift_count++] = (Keypoint){.x = ((sample->x * ONE + fit.offset[0]) << octave) / 2,
                                              .y = ((sample->y * ONE + fit.offset[1]) << octave) / 2,
                                              .scale = (octave * STEPS + sample->level) * ONE + fit.offset[2],
                                              .contrast = contrast};
  }
}

// Every octave uses the same storage.
static void size_planes(long width, long height) {
  for (int level = 0; level < GAUSSIANS; ++level) gaussians[level] = (Plane){width, height, storage[level]};
  for (int level = 0; level < GAUSSIANS - 1; ++level) {
    differences[level] = (Plane){width, height, storage[GAUSSIANS + level]};
  }
}

int main(void) {
  const Plane image = {IMAGE_WIDTH, IMAGE_HEIGHT, sift_image};
  const Plane* scratch = &differences[0];

  vp_measure_begin();
  size_planes(2 * image.width, 2 * image.height);
  double_image(&image, &gaussians[0]);
  blur(&gaussians[0], &filters[0], scratch, &gaussians[0]);
  for (int octave = 0;; ++octave) {
    for (int level = 1; level < GAUSSIANS; ++level) {
      blur(&gaussians[level - 1], &filters[level], scratch, &gaussians[level]);
    }
    for (int level = 0; level < GAUSSIANS - 1; ++level) {
      subtract_images(&gaussians[level + 1], &gaussians[level], &differences[level]);
    }
    refine_keypoints(find_extrema(), octave);

    const Plane twice_as_blurred = gaussians[STEPS];
    if (twice_as_blurred.width / 2 < LEAST_SIDE || twice_as_blurred.height / 2 < LEAST_SIDE) break;
    size_planes(twice_as_blurred.width / 2, twice_as_blurred.height / 2);
    subsample(&twice_as_blurred, 2, &gaussians[0]);
  }
  vp_measure_end();
  return 0;
}
