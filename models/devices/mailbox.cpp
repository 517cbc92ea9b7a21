#include "models/devices/mailbox.h"

#include "firmware/sdk/include/vp/boot_regs.h"

namespace vp {

Mailbox::Mailbox(const sc_core::sc_module_name& name, Clock& clock)
    : Peripheral(name, clock, VP_MAILBOX_BASE, VP_MAILBOX_SIZE), words_(VP_MAILBOX_SIZE / sizeof(std::uint32_t)) {
  declare({{.count = static_cast<unsigned>(words_.size()),
            .read = [this](unsigned word) { return words_[word]; },
            .write = [this](unsigned word, const WordAccess& access) { words_[word] = access.merged(words_[word]); }}});
}

Cycle Mailbox::update(Cycle now) {
  interrupt.drive(words_[VP_MAILBOX_FLAG / sizeof(std::uint32_t)] & 1, now);
  return kNever;
}

}  // namespace vp
