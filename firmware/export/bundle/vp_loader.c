// Starts and stops the PE. Every access to a scratchpad is a whole word, since the board loses narrower ones.
#include <stddef.h>
#include <vp/mmio.h>

#include "export/tape.h"
#include "vp_board.h"
#include "vp_bundle.h"

#define PATIENCE_CYCLES 1000000

struct VpDumpHeader vp_dump_header;
static bool region_begun;
static bool region_ended;

// Its halves are not latched together.
static uint64_t timer(void) {
  for (;;) {
    const uint32_t high = *vp_reg32(VP_APMU_TIMER + 4);
    const uint32_t low = *vp_reg32(VP_APMU_TIMER);
    if (*vp_reg32(VP_APMU_TIMER + 4) == high) return (uint64_t)high << 32 | low;
  }
}

static uint64_t own_cycle(void) {
  uint64_t cycle;
  __asm__ volatile("csrr %0, mcycle" : "=r"(cycle));
  return cycle;
}

static bool becomes_set(uintptr_t address) {
  for (const uint64_t start = own_cycle(); *vp_reg32(address) == 0;) {
    if (own_cycle() - start > PATIENCE_CYCLES) return false;
  }
  return true;
}

static void read_counters(uint32_t* values, unsigned first, unsigned count) {
  for (unsigned index = 0; index < count; ++index) values[index] = *vp_counter_reg(first + index, VP_COUNTER_VALUE);
}

static void set_up_llc(void) {
  *vp_reg32(VP_LLC_CACHED_END) = VP_DRAM_BASE + (uint32_t)VP_DRAM_SIZE;
  for (unsigned core = 0; core < VP_NUM_CORES; core += 2) {
    *vp_reg32(VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK + 2 * core) =
        vp_bundle.forbidden_ways[core] | vp_bundle.forbidden_ways[core + 1] << 16;
  }
}

// The board is not reset between programs, so anything may be left over.
static void reset_apmu(void) {
  *vp_reg32(VP_APMU_STATUS) = VP_APMU_STATUS_HOLD;
  *vp_reg32(VP_APMU_PERIOD + 4) = UINT32_MAX;  // The timer runs, and never reloads the counters.
  *vp_reg32(VP_APMU_PERIOD) = UINT32_MAX;
  for (unsigned counter = 0; counter < VP_NUM_COUNTERS; ++counter) {
    *vp_counter_reg(counter, VP_COUNTER_EVENT_SEL) = 0;
    // An interrupt line falls only while it is enabled.
    *vp_counter_reg(counter, VP_COUNTER_VALUE) = 0;
    *vp_counter_reg(counter, VP_COUNTER_EVENT_INFO) = 0;
    // The hold does not interrupt a wait instruction, so end that.
    *vp_counter_reg(counter, VP_COUNTER_VALUE) = VP_COUNTER_PENDING | VP_COUNTER_OVERFLOW;
    *vp_counter_reg(counter, VP_COUNTER_VALUE) = 0;
  }
  for (unsigned offset = 0; offset < VP_NUM_CORES * VP_EVU_STRIDE; offset += 4) *vp_reg32(VP_EVU_BASE + offset) = 0;
}

static void store_words(uintptr_t address, const uint32_t* words, uint32_t count) {
  for (uint32_t index = 0; index < count; ++index) vp_reg32(address)[index] = words[index];
}

static bool release_pe(void) {
  *vp_reg32(VP_APMU_BOOT_ADDRESS) = VP_ISPM_BASE;
  *vp_reg32(VP_APMU_STATUS) = 0;
  // The profiler's log begins with the word that says it is armed.
  return (vp_bundle.profile_log == 0 || becomes_set(vp_bundle.profile_log)) &&
         (vp_bundle.recorder == 0 || becomes_set(vp_bundle.recorder + offsetof(struct VpRecorderStatus, starts)));
}

bool vp_board_start(unsigned pass) {
  if (pass >= vp_bundle.passes) return false;
  // Some start-up code does not clear .bss.
  for (size_t index = 0; index < sizeof vp_dump_header; ++index) ((volatile char*)&vp_dump_header)[index] = 0;
  region_begun = region_ended = false;
  vp_dump_header.pass = pass;

  set_up_llc();
  reset_apmu();
  for (const struct VpBlock* block = vp_bundle.blocks; block->count != 0; ++block) {
    store_words(block->address, block->words, block->count);
  }
  if (vp_bundle.profile_milestones != 0) {
    store_words(vp_bundle.profile_milestones, vp_bundle.milestones[pass], VP_EVU_NUM_MILESTONES);
  }
  const bool started = !vp_bundle.has_firmware || release_pe();
  vp_dump_header.ready = vp_dump_header.begin = timer();
  if (!started) vp_dump_header.problems |= VP_DUMP_PE_NEVER_STARTED;
  return started;
}

void vp_board_begin(void) {
  region_ended = false;
  if (region_begun) return;
  region_begun = true;
  read_counters(vp_dump_header.requests_at_begin, VP_DUMP_REQUEST_COUNTER0, VP_DUMP_REQUEST_COUNTERS);
  vp_dump_header.begin = timer();
}

static void close_region(void) {
  vp_dump_header.end = timer();
  read_counters(vp_dump_header.requests_at_end, VP_DUMP_REQUEST_COUNTER0, VP_DUMP_REQUEST_COUNTERS);
  region_ended = true;
}

void vp_board_end(void) {
  if (region_begun) close_region();
}

static void stop_recorder(void) {
  volatile struct VpRecorderStatus* const recorder = (volatile struct VpRecorderStatus*)(uintptr_t)vp_bundle.recorder;
  recorder->stop = 1;
  // Firmware may wait for this hart to answer a command, and the recorder does not run until it has.
  for (const uint64_t start = own_cycle(); recorder->stopped == 0 && own_cycle() - start <= PATIENCE_CYCLES;) {
    vp_board_dismiss_command();
  }
  if (recorder->stopped == 0) vp_dump_header.problems |= VP_DUMP_PE_STUCK;
  if (recorder->starts > 1) vp_dump_header.problems |= VP_DUMP_PE_RESTARTED;
}

void vp_board_stop(uint32_t exit_code) {
  // A halt that came just before the hold would never end.
  uint64_t status;
  __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(status) : : "memory");
  if (!region_ended) close_region();
  vp_dump_header.stop = timer();
  read_counters(vp_dump_header.counters_at_stop, 0, VP_NUM_COUNTERS);
  vp_dump_header.exit_code = exit_code;
  if ((*vp_reg32(VP_APMU_PERIOD) & *vp_reg32(VP_APMU_PERIOD + 4)) != UINT32_MAX) {
    vp_dump_header.problems |= VP_DUMP_PERIOD_CHANGED;
  }
  if (vp_bundle.recorder != 0) stop_recorder();
  *vp_reg32(VP_APMU_STATUS) = VP_APMU_STATUS_HOLD;
  vp_board_resume_all();
  __asm__ volatile("csrs mstatus, %0" : : "r"(status & 8) : "memory");
}
