// Stereo disparity, with the structure of the San Diego Vision Benchmark Suite's. Pixels are unsigned 32-bit
// integers. So are the errors and their sums, unless DISPARITY_FLOATS makes those floats, as the suite has them.
// The platform fills disparity_left and disparity_right, and checks disparity_map and disparity_best afterwards.
#include <vp/host.h>

#include "kernel.h"

#ifndef DISPARITY_WIDTH
#define DISPARITY_WIDTH 48
#define DISPARITY_HEIGHT 36
#define DISPARITY_LEVELS 8
#define DISPARITY_WINDOW 4
#endif

#define PIXELS (DISPARITY_HEIGHT * DISPARITY_WIDTH)
#define PADDED_ROWS (DISPARITY_HEIGHT + DISPARITY_WINDOW)
#define PADDED_COLUMNS (DISPARITY_WIDTH + DISPARITY_WINDOW)

typedef struct {
  long rows;
  long columns;
  uint32_t* cells;
} Matrix;

#ifdef DISPARITY_FLOATS
typedef float Sum;
typedef struct {
  long rows;
  long columns;
  Sum* cells;
} Sums;
#else
typedef uint32_t Sum;
typedef Matrix Sums;
#endif

// Sums of floats are rounded, so their order must hold even under -ffast-math.
#if defined(DISPARITY_FLOATS) && __has_builtin(__builtin_assoc_barrier)
#define FIRST __builtin_assoc_barrier
#else
#define FIRST
#endif

uint32_t disparity_left[PIXELS];
uint32_t disparity_right[PIXELS];
Sum disparity_best[PIXELS];
uint32_t disparity_map[PIXELS];
static Sum window_sums[PIXELS];
static struct {
  uint32_t images[3][PADDED_ROWS * PADDED_COLUMNS];
  Sum sums[2][PADDED_ROWS * PADDED_COLUMNS];
} padded;

PER_CELL uint32_t* at(const Matrix* matrix, long row, long column) {
  return &matrix->cells[row * matrix->columns + column];
}

PER_CELL Sum* sum_at(const Sums* matrix, long row, long column) {
  return &matrix->cells[row * matrix->columns + column];
}

// NOLINTBEGIN(readability-identifier-naming): the benchmark's own names.

KERNEL void padarray4(const Matrix* right, long shift, const Matrix* moved) {
  for (long row = 0; row < right->rows; ++row) {
    for (long column = 0; column + shift < right->columns; ++column) {
      *at(moved, row, column + shift) = *at(right, row, column);
    }
  }
}

// Squared differences, despite the name.
KERNEL void computeSAD(const Matrix* left, const Matrix* moved, const Sums* errors) {
  for (long row = 0; row < left->rows; ++row) {
    for (long column = 0; column < left->columns; ++column) {
      const uint32_t difference = *at(left, row, column) - *at(moved, row, column);
      *sum_at(errors, row, column) = (Sum)(difference * difference);
    }
  }
}

// Integer sums may wrap: the differences that finalSAD takes are right all the same.
KERNEL void integralImage2D2D(const Sums* errors, const Sums* integral) {
  for (long column = 0; column < errors->columns; ++column) *sum_at(integral, 0, column) = *sum_at(errors, 0, column);
  for (long row = 1; row < errors->rows; ++row) {
    for (long column = 0; column < errors->columns; ++column) {
      *sum_at(integral, row, column) = *sum_at(integral, row - 1, column) + *sum_at(errors, row, column);
    }
  }
  for (long row = 0; row < errors->rows; ++row) {
    for (long column = 1; column < errors->columns; ++column) {
      *sum_at(integral, row, column) += *sum_at(integral, row, column - 1);
    }
  }
}

// Columns outermost, as in the benchmark: each step jumps a row.
KERNEL void finalSAD(const Sums* integral, long window, const Sums* sums) {
  for (long column = 0; column < sums->columns; ++column) {
    for (long row = 0; row < sums->rows; ++row) {
      const Sum corners =
          FIRST(*sum_at(integral, row + window, column + window) + *sum_at(integral, row + 1, column + 1));
      *sum_at(sums, row, column) =
          FIRST(corners - *sum_at(integral, row + 1, column + window)) - *sum_at(integral, row + window, column + 1);
    }
  }
}

KERNEL void findDisparity(const Sums* sums, uint32_t level, const Sums* best, const Matrix* map) {
  for (long row = 0; row < sums->rows; ++row) {
    for (long column = 0; column < sums->columns; ++column) {
      if (*sum_at(sums, row, column) < *sum_at(best, row, column)) {
        *sum_at(best, row, column) = *sum_at(sums, row, column);
        *at(map, row, column) = level;
      }
    }
  }
}

// NOLINTEND(readability-identifier-naming)

static void fill(const Matrix* matrix, uint32_t value) {
  for (long cell = 0; cell < matrix->rows * matrix->columns; ++cell) matrix->cells[cell] = value;
}

#ifdef DISPARITY_FLOATS
static void fill_sums(const Sums* matrix, Sum value) {
  for (long cell = 0; cell < matrix->rows * matrix->columns; ++cell) matrix->cells[cell] = value;
}
#else
#define fill_sums fill  // NOLINT(readability-identifier-naming): it stands for that function.
#endif

// The border is zero already.
static void add_border(const uint32_t* image, const Matrix* bordered) {
  for (long row = 0; row < DISPARITY_HEIGHT; ++row) {
    for (long column = 0; column < DISPARITY_WIDTH; ++column) {
      *at(bordered, row + DISPARITY_WINDOW / 2, column + DISPARITY_WINDOW / 2) = image[row * DISPARITY_WIDTH + column];
    }
  }
}

int main(void) {
  const Matrix left = {PADDED_ROWS, PADDED_COLUMNS, padded.images[0]};
  const Matrix right = {PADDED_ROWS, PADDED_COLUMNS, padded.images[1]};
  const Matrix moved = {PADDED_ROWS, PADDED_COLUMNS, padded.images[2]};
  const Sums errors = {PADDED_ROWS, PADDED_COLUMNS, padded.sums[0]};
  const Sums integral = {PADDED_ROWS, PADDED_COLUMNS, padded.sums[1]};
  const Sums sums = {DISPARITY_HEIGHT, DISPARITY_WIDTH, window_sums};
  const Sums best = {DISPARITY_HEIGHT, DISPARITY_WIDTH, disparity_best};
  const Matrix map = {DISPARITY_HEIGHT, DISPARITY_WIDTH, disparity_map};

  add_border(disparity_left, &left);
  add_border(disparity_right, &right);
  fill_sums(&best, 255 * 255);
  fill(&map, DISPARITY_LEVELS);

  vp_measure_begin();
  for (uint32_t level = 0; level < DISPARITY_LEVELS; ++level) {
    fill(&moved, 0);
    padarray4(&right, level, &moved);
    computeSAD(&left, &moved, &errors);
    integralImage2D2D(&errors, &integral);
    finalSAD(&integral, DISPARITY_WINDOW, &sums);
    findDisparity(&sums, level, &best, &map);
  }
  vp_measure_end();
  return 0;
}
