#pragma once

#include <cstdint>
#include <vector>

#include "models/devices/peripheral.h"

namespace vp {

/// The SCMI mailbox: a page of storage, in which bit 0 of one word is an interrupt line.
class Mailbox final : public Peripheral {
 public:
  Mailbox(const sc_core::sc_module_name& name, Clock& clock);

  InterruptOutput interrupt{"interrupt"};

 private:
  Cycle update(Cycle now) override;

  std::vector<std::uint32_t> words_;
};

}  // namespace vp
