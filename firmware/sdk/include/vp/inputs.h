// A core program's arguments and input files, which the platform writes into the symbol vp_inputs.
#ifndef VP_INPUTS_H_
#define VP_INPUTS_H_

#include <stdint.h>

// All are addresses or sizes.
struct VpInputFile {
  uint64_t name;
  uint64_t bytes;
  uint64_t size;
};

struct VpInputs {
  uint64_t argc;
  uint64_t argv;
  uint64_t file_count;
  uint64_t files;
};

#endif  // VP_INPUTS_H_
