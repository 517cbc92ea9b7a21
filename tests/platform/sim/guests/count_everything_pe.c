// Counts each core's requests, its read latency and its cache misses, from before the cores' first request.
#include <vp/mmio.h>

static void count(unsigned counter, unsigned port, unsigned event, unsigned source, uint32_t info) {
  *vp_counter_reg(counter, VP_COUNTER_EVENT_INFO) = info;
  *vp_counter_reg(counter, VP_COUNTER_EVENT_SEL) = port << 20 | 0xF << 16 | source << 8 | event << 4 | 0xF;
}

int main(void) {
  const uint32_t latency = 1U << VP_INFO_ENABLE_SHIFT | 15 << VP_INFO_SLICE_END_SHIFT;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    count(4 + core, VP_PORT_CORE_SPU0 + core, VP_SPU_READ_REQUEST, 0, 0);
    count(8 + core, VP_PORT_CORE_SPU0 + core, VP_SPU_WRITE_REQUEST, 0, 0);
    count(12 + core, VP_PORT_MEMORY_SPU, VP_SPU_READ_REQUEST, core << 4 | 0xF, 0);
    count(16 + core, VP_PORT_MEMORY_SPU, VP_SPU_WRITE_REQUEST, core << 4 | 0xF, 0);
    count(20 + core, VP_PORT_CORE_SPU0 + core, VP_SPU_READ_RESPONSE, 0, latency);
    count(24 + core, VP_PORT_CORE_SPU0 + core, VP_SPU_READ_RESPONSE, 0, latency | VP_OP_KEEP_MAX << VP_INFO_OP_SHIFT);
    // Data-cache fills have the only odd AXI ID that reaches DRAM here.
    count(28 + core, VP_PORT_CORE_SPU0 + core, VP_SPU_READ_REQUEST, 0x1F, 0);
    *vp_reg32(VP_EVU_BASE + VP_EVU_STRIDE * core + VP_EVU_SLOT0) = VP_EVU_DCACHE_MISS;
    count(core, VP_PORT_EVU0 + core, 1, 0, 0);
  }
  return 0;
}
