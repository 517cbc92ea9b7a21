// Function profiling: the PE measures each call of pad_image(), alone and then against three stressors.
#include "profiling.h"

#include "host.h"

#define WIDTH 40
#define HEIGHT 30
#define MARGIN 2
#define SHIFTS 8
#define TRUE_SHIFT 3

struct Images {
  int32_t left[HEIGHT][WIDTH];
  int32_t right[HEIGHT][WIDTH];
  int32_t differences[HEIGHT][WIDTH];
  int32_t padded[HEIGHT + 2 * MARGIN][WIDTH + 2 * MARGIN];
};
static struct Images* const images = (struct Images*)0x81000000U;

extern const char pad_image_exit[];

__attribute__((noipa)) void pad_image(void) {
  for (unsigned y = 0; y < HEIGHT + 2 * MARGIN; ++y) {
    for (unsigned x = 0; x < WIDTH + 2 * MARGIN; ++x) {
      const bool inside = y - MARGIN < HEIGHT && x - MARGIN < WIDTH;
      images->padded[y][x] = inside ? images->differences[y - MARGIN][x - MARGIN] : 0;
    }
  }
  MARK_EXIT(pad_image_exit);
}

static void make_images(void) {
  for (unsigned y = 0; y < HEIGHT; ++y) {
    for (unsigned x = 0; x < WIDTH; ++x) {
      const int32_t pixel = (int32_t)((y * WIDTH + x) * 2654435761U >> 24);
      images->left[y][x] = pixel;
      images->right[y][(x + TRUE_SHIFT) % WIDTH] = pixel;
    }
  }
}

static int64_t mismatch(unsigned shift) {
  for (unsigned y = 0; y < HEIGHT; ++y) {
    for (unsigned x = 0; x < WIDTH; ++x) {
      const unsigned shifted = x + shift < WIDTH ? x + shift : x + shift - WIDTH;
      const int32_t difference = images->left[y][x] - images->right[y][shifted];
      images->differences[y][x] = difference * difference;
    }
  }
  pad_image();
  int64_t sum = 0;
  for (unsigned y = 0; y < HEIGHT + 2 * MARGIN; ++y) {
    for (unsigned x = 0; x < WIDTH + 2 * MARGIN; ++x) sum += images->padded[y][x];
  }
  return sum;
}

// The shift at which the two images match best.
static unsigned find_disparity(void) {
  unsigned best = 0;
  int64_t least = INT64_MAX;
  for (unsigned shift = 0; shift < SHIFTS; ++shift) {
    const int64_t sum = mismatch(shift);
    if (sum >= least) continue;
    least = sum;
    best = shift;
  }
  return best;
}

static void print_log(const char* pass) {
  print("pass,call," FIELD_NAMES "\n");
  for (unsigned call = 0; call <= SHIFTS; ++call) {
    print(pass);
    call < SHIFTS ? print_number(call, ",") : print("total,");
    for (unsigned field = 0; field < FIELDS; ++field)
      print_number(call < SHIFTS ? RECORD(call, field) : TOTAL(field), field + 1 < FIELDS ? "," : "\n");
  }
}

static bool profile(bool contended) {
  if (!load_pe() || (contended && !let_harts_proceed())) return false;
  select_function(pad_image, pad_image_exit);
  if (!send_pe_go() || find_disparity() != TRUE_SHIFT || !await(&CALLS, SHIFTS)) return false;
  print_log(contended ? "contended," : "alone,");
  return true;
}

void other_hart(unsigned hart) {
  wait_to_proceed();
  HART_READY(hart) = 1;
  stress(hart, 8192, true);
}

int main(void) {
  LLC_WINDOW_END = 0xA0000000;
  partition_llc();
  if (!wake_all_harts()) return 1;
  count_memory_requests();
  make_images();
  if (!profile(false)) return 2;
  return profile(true) ? 0 : 3;
}
