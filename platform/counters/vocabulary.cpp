#include "platform/counters/vocabulary.h"

#include "firmware/sdk/include/vp/regs.h"

namespace vp {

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
