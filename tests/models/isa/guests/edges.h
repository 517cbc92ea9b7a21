#include <stdint.h>

static const volatile uint64_t edges[] = {
    0, 1, -1ULL, 31, 64, 0x7FFFFFFF, 0x80000000, -0x80000000LL, INT64_MAX, 1ULL << 63, 0x9E3779B97F4A7C15};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name.
#define FOR_EACH_EDGE(name) \
  for (const volatile uint64_t* name = edges; name != edges + sizeof edges / sizeof *edges; ++name)
// NOLINTEND(bugprone-macro-parentheses)
