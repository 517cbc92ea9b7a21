#include "platform/instruments/gdb/target.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "models/isa/csr_numbers.h"
#include "models/monitor/errata.h"

namespace vp::gdb {
namespace {

// clang-format off
constexpr std::array<NamedCsr, 7> kPeCsrs = {{
    {"mstatus", isa::csr::kMstatus}, {"mtvec", isa::csr::kMtvec}, {"mscratch", isa::csr::kMscratch},
    {"mepc", isa::csr::kMepc}, {"mcause", isa::csr::kMcause}, {"mtval", isa::csr::kMtval},
    {"mcycle", isa::csr::kMcycle}}};
// clang-format on

// Ibex begins an instruction only after the last has retired, and takes no interrupt. So a commit is also the moment
// before the next instruction.
class PeProcessor final : public Processor, private PeObserver {
 public:
  explicit PeProcessor(Apmu& apmu) : Processor("PE", isa::Isa::kRv32ImcCounters), apmu_(apmu) {
    state_.pc = VP_ISPM_BASE;
    apmu.add_observer(*this);
  }

  std::span<const NamedCsr> csrs() const override { return kPeCsrs; }
  bool can_run() const override { return true; }

  std::string activity() const override {
    const PeStatus status = apmu_.pe_status();
    if (status.held) return "held";
    if (status.wait == PeWait::kNone) return "running";
    if (status.wait == PeWait::kInterrupt) return "asleep in wfi";
    if (status.wait == PeWait::kHung) return fmt::format("hung on its access to {:#x}", status.hung_at);
    return fmt::format("waits in cnt.{} for the counters {:#x}", status.wait == PeWait::kPending ? "wfp" : "wfo",
                       status.wait_mask);
  }

  Refusal write_register(unsigned number, std::uint64_t value) override {
    static_assert(kPcRegister == kPeProgramCounter);
    if (number > kPcRegister) return "the PE's CSRs can only be read";
    const PeEdit result = apmu_.edit_pe(number, value);
    if (result == PeEdit::kUnsupported) return "the RTL's registers cannot be written; run with --fidelity fast";
    if (result == PeEdit::kBusy) return "the PE has not started, or is in the middle of an instruction; stepi first";
    if (number == kPcRegister) state_.pc = value & ~Address{1};
    if (number != 0 && number < kPcRegister) state_.x.at(number) = value;
    return std::nullopt;
  }

  std::size_t read_memory(Address address, std::span<std::uint8_t> bytes) override {
    return transfer(kRead, address, bytes);
  }

  std::size_t write_memory(Address address, std::span<const std::uint8_t> bytes) override {
    std::vector<std::uint8_t> data(bytes.begin(), bytes.end());
    return transfer(kWrite, address, data);
  }

 private:
  // GDB knows code by its PC.
  Address stored_at(Address address) const {
    const Address fetched = address + Errata(apmu_.config().errata).fetch_offset();
    return fetched - VP_ISPM_BASE < apmu_.config().ispm_bytes ? fetched : address;
  }

  // Through its own port, which passes no core's cache.
  std::size_t transfer(Channel channel, Address address, std::span<std::uint8_t> bytes) {
    constexpr Address kWordBytes = 4;
    std::size_t done = 0;
    while (done < bytes.size()) {
      const auto word = bytes.subspan(done, std::min(bytes.size() - done, kWordBytes - (address + done) % kWordBytes));
      if (!debug_transfer(*apmu_.manager().operator->(), channel, stored_at(address + done), word)) break;
      done += word.size();
    }
    return done;
  }

  std::optional<std::uint64_t> read_system_register(unsigned number) const override {
    if (std::ranges::count(kPeCsrs, number - kFirstCsrRegister, &NamedCsr::number) == 0) return std::nullopt;
    return apmu_.read_pe_csr(number - kFirstCsrRegister);
  }

  void on_commit(const PeCommit& commit, Cycle /*now*/) override {
    if (commit.trap) {
      enter_trap(commit.pc, false);
      state_.pc = apmu_.read_pe_csr(isa::csr::kMtvec).value_or(0) & ~Address{0xFF};
    } else if (retire(commit.pc, commit.instruction, commit.compressed ? 2 : 4, commit.rd, commit.rd_value).op ==
               isa::Op::kMret) {
      state_.pc = apmu_.read_pe_csr(isa::csr::kMepc).value_or(0);
      fault_.reset();
    }
    listener_->after_instruction(*this, false);
    do {
      listener_->before_instruction(*this);
    } while (next_instruction().op == isa::Op::kEbreak && listener_->before_ebreak(*this));
  }

  Apmu& apmu_;
};

}  // namespace

std::unique_ptr<Processor> make_pe_processor(Apmu& apmu) { return std::make_unique<PeProcessor>(apmu); }

}  // namespace vp::gdb
