// Stereo disparity, with the structure of the San Diego Vision Benchmark Suite's, in unsigned 32-bit integers.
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

uint32_t disparity_left[PIXELS];
uint32_t disparity_right[PIXELS];
uint32_t disparity_best[PIXELS];
uint32_t disparity_map[PIXELS];
static uint32_t window_sums[PIXELS];
static uint32_t padded[5][PADDED_ROWS * PADDED_COLUMNS];

PER_CELL uint32_t* at(const Matrix* matrix, long row, long column) {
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
KERNEL void computeSAD(const Matrix* left, const Matrix* moved, const Matrix* errors) {
  for (long row = 0; row < left->rows; ++row) {
    for (long column = 0; column < left->columns; ++column) {
      const uint32_t difference = *at(left, row, column) - *at(moved, row, column);
      *at(errors, row, column) = difference * difference;
    }
  }
}

// The sums may wrap: the differences that finalSAD takes are right all the same.
KERNEL void integralImage2D2D(const Matrix* errors, const Matrix* integral) {
  for (long column = 0; column < errors->columns; ++column) *at(integral, 0, column) = *at(errors, 0, column);
  for (long row = 1; row < errors->rows; ++row) {
    for (long column = 0; column < errors->columns; ++column) {
      *at(integral, row, column) = *at(integral, row - 1, column) + *at(errors, row, column);
    }
  }
  for (long row = 0; row < errors->rows; ++row) {
    for (long column = 1; column < errors->columns; ++column) {
      *at(integral, row, column) += *at(integral, row, column - 1);
    }
  }
}

// Columns outermost, as in the benchmark: each step jumps a row.
KERNEL void finalSAD(const Matrix* integral, long window, const Matrix* sums) {
  for (long column = 0; column < sums->columns; ++column) {
    for (long row = 0; row < sums->rows; ++row) {
      *at(sums, row, column) = *at(integral, row + window, column + window) + *at(integral, row + 1, column + 1) -
                               *at(integral, row + 1, column + window) - *at(integral, row + window, column + 1);
    }
  }
}

KERNEL void findDisparity(const Matrix* sums, uint32_t level, const Matrix* best, const Matrix* map) {
  for (long row = 0; row < sums->rows; ++row) {
    for (long column = 0; column < sums->columns; ++column) {
      if (*at(sums, row, column) < *at(best, row, column)) {
        *at(best, row, column) = *at(sums, row, column);
        *at(map, row, column) = level;
      }
    }
  }
}

// NOLINTEND(readability-identifier-naming)

static void fill(const Matrix* matrix, uint32_t value) {
  for (long cell = 0; cell < matrix->rows * matrix->columns; ++cell) matrix->cells[cell] = value;
}

// The border is zero already.
static void add_border(const uint32_t* image, const Matrix* bordered) {
  for (long row = 0; row < DISPARITY_HEIGHT; ++row) {
    for (long column = 0; column < DISPARITY_WIDTH; ++column) {
      *at(bordered, row + DISPARITY_WINDOW / 2, column + DISPARITY_WINDOW / 2) = image[row * DISPARITY_WIDTH + column];
    }
  }
}

int main(void) {
  const Matrix left = {PADDED_ROWS, PADDED_COLUMNS, padded[0]};
  const Matrix right = {PADDED_ROWS, PADDED_COLUMNS, padded[1]};
  const Matrix moved = {PADDED_ROWS, PADDED_COLUMNS, padded[2]};
  const Matrix errors = {PADDED_ROWS, PADDED_COLUMNS, padded[3]};
  const Matrix integral = {PADDED_ROWS, PADDED_COLUMNS, padded[4]};
  const Matrix sums = {DISPARITY_HEIGHT, DISPARITY_WIDTH, window_sums};
  const Matrix best = {DISPARITY_HEIGHT, DISPARITY_WIDTH, disparity_best};
  const Matrix map = {DISPARITY_HEIGHT, DISPARITY_WIDTH, disparity_map};

  add_border(disparity_left, &left);
  add_border(disparity_right, &right);
  fill(&best, 255 * 255);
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
