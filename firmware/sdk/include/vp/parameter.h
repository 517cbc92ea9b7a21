// Values that the platform writes into a program's image before it starts.
#ifndef VP_PARAMETER_H_
#define VP_PARAMETER_H_

#include <stdint.h>

// Declares a parameter, or an array of them, which the platform finds by its symbol:
//   VP_PARAMETER(period) = 2000;  ...  wait(vp_param_period);
#define VP_PARAMETER(declarator) \
  __attribute__((section(".data.vp_param"), used)) volatile uint32_t vp_param_##declarator

#endif  // VP_PARAMETER_H_
