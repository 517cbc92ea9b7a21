// All of the kit for firmware on the PE. docs/guide-firmware.md is the guide.
#ifndef VP_PE_H_
#define VP_PE_H_

#include <vp/control.h>
#include <vp/counter_instructions.h>
#include <vp/events.h>
#include <vp/log.h>
#include <vp/parameter.h>
#include <vp/runtime.h>

#endif  // VP_PE_H_
