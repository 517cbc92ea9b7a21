#include "platform/counters/vocabulary.h"

#include "firmware/sdk/include/vp/regs.h"
#include "platform/soc/port_names.h"

namespace vp {

Vocabulary port_words() {
  Vocabulary words;
  for (const char* name : kPortNames) words.emplace_back(name, words.size() + 1);
  return words;
}

Vocabulary source_words(unsigned port) {
  if (port < VP_PORT_CORE_SPU0) return {{"user", 0}, {"supervisor", 1}, {"machine", 3}};
  if (port != VP_PORT_MEMORY_SPU) return {{"fetch", 0}, {"data", 1}};
  Vocabulary words;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) words.emplace_back("core" + std::to_string(core), core);
  words.emplace_back("pe", VP_NUM_CORES);
  return words;
}

Vocabulary spu_event_words() {
  return {{"read_request", VP_SPU_READ_REQUEST},
          {"write_request", VP_SPU_WRITE_REQUEST},
          {"read_response", VP_SPU_READ_RESPONSE},
          {"write_response", VP_SPU_WRITE_RESPONSE}};
}

Vocabulary evu_event_words() {
  return {{"icache_miss", VP_EVU_ICACHE_MISS},
          {"dcache_miss", VP_EVU_DCACHE_MISS},
          {"itlb_miss", VP_EVU_ITLB_MISS},
          {"dtlb_miss", VP_EVU_DTLB_MISS},
          {"load", VP_EVU_LOAD},
          {"store", VP_EVU_STORE},
          {"trap", VP_EVU_TRAP},
          {"trap_return", VP_EVU_TRAP_RETURN},
          {"branch", VP_EVU_BRANCH},
          {"mispredict", VP_EVU_MISPREDICT},
          {"branch_exception", VP_EVU_BRANCH_EXCEPTION},
          {"call", VP_EVU_CALL},
          {"return", VP_EVU_RETURN},
          {"scoreboard_full", VP_EVU_SCOREBOARD_FULL},
          {"fetch_empty", VP_EVU_FETCH_EMPTY},
          {"icache_request", VP_EVU_ICACHE_REQUEST},
          {"dcache_request", VP_EVU_DCACHE_REQUEST},
          {"dcache_eviction", VP_EVU_DCACHE_EVICTION},
          {"tlb_flush", VP_EVU_TLB_FLUSH},
          {"integer", VP_EVU_INTEGER},
          {"float", VP_EVU_FLOAT},
          {"issue_stall", VP_EVU_ISSUE_STALL},
          {"milestone", VP_EVU_MILESTONE},
          {"walk", VP_EVU_WALK},
          {"walk_read", VP_EVU_WALK_READ},
          {"walk_4k", VP_EVU_WALK_4K},
          {"walk_2m", VP_EVU_WALK_2M},
          {"walk_1g", VP_EVU_WALK_1G},
          {"walk_fault", VP_EVU_WALK_FAULT}};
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

}  // namespace vp
