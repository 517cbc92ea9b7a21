// Usage: uprobe_totals CPU PID ADDRESS...
// Adds up one thread's events vp/entry and vp/return for the functions at these addresses, for profile.method =
// "uprobe". It reads the kernel's buffer in binary, since each line of the text would cost about as much as a probe.
#include "uprobe_totals.h"

#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layout.h"

#define TRACING "/sys/kernel/tracing/"

// As in the files events/header_page, events/header_event and events/vp/*/format.
struct Page {
  uint64_t time;
  uint32_t bytes : 30;
  uint32_t lost_events : 2;
  uint32_t unused;
  uint32_t words[(4096 - 16) / 4];
};
enum { LONG_EVENT = 0, PADDING = 29, TIME_EXTEND = 30, TIME_STAMP = 31, KIND_BITS = 5, DELTA_BITS = 27 };
enum { TYPE_WORD, PID_WORD, ADDRESS_WORD };

static struct VpUprobeTotal* totals;
static struct {
  uint64_t address;
  uint64_t entered;
} functions[VP_MAX_UPROBES];
static int function_count;
static uint32_t pid;
static unsigned entry_type, return_type;

static unsigned type_of(const char* id_file) {
  unsigned type = 0;
  FILE* const file = fopen(id_file, "r");
  if (file == NULL || fscanf(file, "%u", &type) != 1) err(1, "%s", id_file);
  fclose(file);
  return type;
}

static void add_event(const uint32_t* event, uint64_t time) {
  const unsigned type = (uint16_t)event[TYPE_WORD];
  if ((type != entry_type && type != return_type) || event[PID_WORD] != pid) return;
  const uint64_t address = event[ADDRESS_WORD] | (uint64_t)event[ADDRESS_WORD + 1] << 32;
  for (int index = 0; index < function_count; ++index) {
    if (functions[index].address != address) continue;
    struct VpUprobeTotal* const total = &totals[index];
    if (type == entry_type) {
      ++total->calls;
      if (total->depth++ == 0) functions[index].entered = time;
    } else if (total->depth != 0 && --total->depth == 0) {
      total->nanoseconds += time - functions[index].entered;
    }
  }
}

static void add_page(const struct Page* page) {
  uint64_t time = page->time;
  for (const uint32_t* word = page->words; word < page->words + page->bytes / 4;) {
    const uint32_t kind = word[0] % (1U << KIND_BITS);
    const uint32_t delta = word[0] >> KIND_BITS;
    if (kind == PADDING && delta == 0) return;
    if (kind == TIME_EXTEND || kind == TIME_STAMP) {
      time = (kind == TIME_EXTEND ? time : 0) + ((uint64_t)word[1] << DELTA_BITS) + delta;
      word += 2;
      continue;
    }
    if (kind != PADDING) add_event(word + (kind == LONG_EVENT ? 2 : 1), time += delta);
    word += 1 + (kind == LONG_EVENT || kind == PADDING ? word[1] / 4 : kind);
  }
}

int main(int count, char** arguments) {
  function_count = count - 3;
  if (function_count < 1 || function_count > VP_MAX_UPROBES) errx(2, "usage: uprobe_totals CPU PID ADDRESS...");
  pid = strtoul(arguments[2], NULL, 0);
  for (int index = 0; index < function_count; ++index)
    functions[index].address = strtoull(arguments[3 + index], NULL, 0);
  entry_type = type_of(TRACING "events/vp/entry/id");
  return_type = type_of(TRACING "events/vp/return/id");

  struct VpUprobeTotals* const shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, open("/dev/mem", O_RDWR), VP_LINUX_UPROBE_TOTALS);
  if (shared == MAP_FAILED) err(1, "/dev/mem");
  *shared = (struct VpUprobeTotals){0};
  totals = shared->functions;

  char path[80];
  snprintf(path, sizeof path, TRACING "per_cpu/cpu%s/trace_pipe_raw", arguments[1]);
  const int buffer = open(path, O_RDONLY | O_NONBLOCK);
  if (buffer < 0) err(1, "%s", path);
  bool lost_events = false;
  for (struct Page page; read(buffer, &page, sizeof page) == sizeof page; add_page(&page))
    lost_events |= page.lost_events != 0;
  shared->is_whole = !lost_events;
  return 0;
}
