#include "models/devices/mailbox.h"

#include "firmware/sdk/include/vp/boot_regs.h"

namespace vp {

Mailbox::Mailbox(const sc_core::sc_module_name& name, Clock& clock, Address base)
    : Peripheral(name, clock, base, VP_MAILBOX_SIZE) {
  declare({
      {.name = "ENTRY", .offset = VP_MAILBOX_ENTRY},
      {.name = "FLAG", .offset = VP_MAILBOX_FLAG, .storage = &flag_},
      {.name = "PAGE", .bytes = VP_MAILBOX_SIZE},
  });
}

Cycle Mailbox::update(Cycle now) {
  interrupt.drive(flag_ & 1, now);
  return kNever;
}

}  // namespace vp
