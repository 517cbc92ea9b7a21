// What a program declares to the platform: values to write before it starts, values to read when it ends, and what it
// owns.
#ifndef VP_PARAMETER_H_
#define VP_PARAMETER_H_

#include <stdint.h>

// The platform finds these by name, so a C++ namespace must not change it.
#ifdef __cplusplus
#define VP_C_LINKAGE(declarator) extern "C" volatile uint32_t declarator;
#else
#define VP_C_LINKAGE(declarator)
#endif
#define VP_SHARED_WORDS(declarator) \
  VP_C_LINKAGE(declarator) __attribute__((section(".data.vp_param"), used)) volatile uint32_t declarator

// Declares a parameter, or an array of them, which the key params.NAME sets:
//   VP_PARAMETER(period) = 2000;  ...  wait(vp_param_period);
#define VP_PARAMETER(declarator) VP_SHARED_WORDS(vp_param_##declarator)

// Declares a result, or an array of them, which appears under "metrics" in results.json:
//   VP_METRIC(halts[4]);  ...  ++vp_metric_halts[core];
#define VP_METRIC(declarator) VP_SHARED_WORDS(vp_metric_##declarator)

// For firmware that is no component: declares the counters that it uses, a bit for each, so that sampling keeps clear
// of them. The mask must be an expression that the assembler can compute.
#define VP_OWN_COUNTERS(mask) __asm__(".globl vp_owned_counters\n.set vp_owned_counters, " VP_AS_TEXT(mask))
#define VP_AS_TEXT(tokens) #tokens

#endif  // VP_PARAMETER_H_
