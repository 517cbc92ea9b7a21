#include "platform/counters/counter_spec.h"

namespace vp {

std::uint32_t CounterSpec::event_sel(unsigned slot) const {
  constexpr std::uint32_t kAll = 0xF;
  // An EVU's event ID has a bit for each slot.
  const std::uint32_t id = is_evu() ? 1U << slot : event;
  return port.number << VP_SEL_PORT_VALUE_SHIFT | kAll << VP_SEL_PORT_MASK_SHIFT |
         source.value_or(0) << VP_SEL_SOURCE_VALUE_SHIFT | (source ? kAll : 0) << VP_SEL_SOURCE_MASK_SHIFT |
         id << VP_SEL_EVENT_VALUE_SHIFT | (port.is_multi_hot() ? id : kAll) << VP_SEL_EVENT_MASK_SHIFT;
}

std::uint32_t CounterSpec::event_info() const {
  if (!operation) return 0;
  return 1U << VP_INFO_ENABLE_SHIFT | operation->upper << VP_INFO_UPPER_SHIFT |
         operation->lower << VP_INFO_LOWER_SHIFT | operation->opcode << VP_INFO_OP_SHIFT |
         operation->last_bit << VP_INFO_SLICE_END_SHIFT | operation->first_bit << VP_INFO_SLICE_START_SHIFT;
}

Vocabulary operation_words() {
  return {{"count", kPlainCount},
          {"add", VP_OP_ADD},
          {"keep_max", VP_OP_KEEP_MAX},
          {"keep_min", VP_OP_KEEP_MIN},
          {"count_eq", VP_OP_INCR_CMP_EQ},
          {"count_ne", VP_OP_INCR_CMP_NEQ},
          {"count_lt", VP_OP_INCR_CMP_LT},
          {"count_gt", VP_OP_INCR_CMP_GT},
          {"count_le", VP_OP_INCR_CMP_LTE},
          {"count_ge", VP_OP_INCR_CMP_GTE},
          {"count_in", VP_OP_INCR_IN_RANGE},
          {"count_not_in", VP_OP_INCR_NOT_IN_RANGE},
          {"add_eq", VP_OP_ADD_CMP_EQ},
          {"add_ne", VP_OP_ADD_CMP_NEQ},
          {"add_lt", VP_OP_ADD_CMP_LT},
          {"add_gt", VP_OP_ADD_CMP_GT},
          {"add_le", VP_OP_ADD_CMP_LTE},
          {"add_ge", VP_OP_ADD_CMP_GTE},
          {"add_in", VP_OP_ADD_IN_RANGE},
          {"add_not_in", VP_OP_ADD_NOT_IN_RANGE}};
}

bool takes_range(unsigned opcode) {
  return opcode == VP_OP_INCR_IN_RANGE || opcode == VP_OP_INCR_NOT_IN_RANGE || opcode >= VP_OP_ADD_IN_RANGE;
}

std::vector<CounterSpec> memory_path_counters(const Topology& topology, unsigned core) {
  const EventPort& evu = topology.evu_port(core);
  const EventPort& spu = topology.spu_port(core);
  const EventPort& memory = topology.port(Topology::kMemoryPort);
  return {
      {"l1i_miss", evu, VP_EVU_ICACHE_MISS},
      {"l1d_miss", evu, VP_EVU_DCACHE_MISS},
      {"l1d_eviction", evu, VP_EVU_DCACHE_EVICTION},
      {"llc_read", spu, VP_SPU_READ_REQUEST},
      {"llc_read_fetch", spu, VP_SPU_READ_REQUEST, 0},
      {"llc_read_data", spu, VP_SPU_READ_REQUEST, 1},
      {"llc_read_done", spu, VP_SPU_READ_RESPONSE},
      {"llc_write", spu, VP_SPU_WRITE_REQUEST},
      {"llc_write_done", spu, VP_SPU_WRITE_RESPONSE},
      {"mem_read", memory, VP_SPU_READ_REQUEST, core},
      {"mem_write", memory, VP_SPU_WRITE_REQUEST, core},
  };
}

}  // namespace vp
