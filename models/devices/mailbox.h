#pragma once

#include <cstdint>

#include "models/devices/peripheral.h"

namespace vp {

/// The SCMI mailbox: a page of storage, in which bit 0 of one word is an interrupt line.
class Mailbox final : public Peripheral {
 public:
  Mailbox(const sc_core::sc_module_name& name, Clock& clock, Address base);

  InterruptOutput interrupt{"interrupt"};

 private:
  Cycle update(Cycle now) override;

  std::uint32_t flag_ = 0;
};

}  // namespace vp
