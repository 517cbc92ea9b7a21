#include <Vvp_apmu.h>
#include <Vvp_apmu__Dpi.h>

#include <limits>

#include "models/bus/verilated_design.h"
#include "models/isa/encoding.h"
#include "models/monitor/factory.h"
#include "models/monitor/rtl/rtl_apmu_state.h"

namespace vp {
namespace {

/// The layout of vp_apmu_pkg::commit_t. Fields that mean nothing for an instruction hold leftovers there.
PeCommit unpack_commit(const VlWide<6>& words, bool trapped) {
  const std::uint32_t flags = words[5];
  PeCommit commit{.pc = words[0],
                  .instruction = words[1],
                  .compressed = (flags >> 12 & 1) != 0,
                  .privilege = static_cast<std::uint8_t>(flags >> 10 & 3),
                  .rd = static_cast<std::uint8_t>(flags & 0x1F)};
  if (commit.rd != 0) commit.rd_value = words[4];
  if (trapped) {
    const std::uint32_t cause = flags >> 5 & 0x1F;
    commit.trap = PeTrap{.pc = commit.pc, .cause = cause, .tval = words[4]};
    if (cause == isa::kFetchAccessFault || (cause == isa::kIllegalInstruction && commit.compressed))
      commit.instruction = 0;
    if (cause == isa::kFetchAccessFault) commit.compressed = false;
    if (cause == isa::kFetchAccessFault || cause == isa::kIllegalInstruction) return commit;
  }
  const std::uint32_t opcode = commit.instruction & 0x7F;
  if (opcode == isa::kOpcodeLoad || opcode == isa::kOpcodeStore) commit.memory_address = words[2];
  if (opcode == isa::kOpcodeStore) commit.store_data = words[3];
  return commit;
}

class VerilatedApmu final : public ApmuLogic {
 public:
  VerilatedApmu(const ApmuConfig& config, PeTrace& trace) : trace_(trace) {
    rtl_->ispm_bytes_i = config.ispm_bytes;
    rtl_->dspm_bytes_i = config.dspm_bytes;
    rtl_->errata_i = static_cast<CData>(config.errata);
    rtl_.reset();
  }

  const Outputs& advance(Cycle cycles, const Inputs& inputs) override {
    drive(inputs);
    rtl_->cycles_i = cycles;
    rtl_.clock_edge();
    now_ += cycles;

    outputs_ = {.interrupts = rtl_->irq_o, .idle_cycles = rtl_->idle_cycles_o};
    if (rtl_->bus_done_o != 0) outputs_.bus = rtl_->bus_rdata_o;
    if (rtl_->manager_req_o != 0) {
      const bool writes = rtl_->manager_write_o != 0;
      request_ = {.address = rtl_->manager_addr_o,
                  .write = writes,
                  .data = writes ? rtl_->manager_wdata_o : 0,
                  .strobe = rtl_->manager_strobe_o};
      outputs_.manager = &request_;
    }
    const bool trapped = rtl_->pe_trapped_o != 0;
    if (trapped || rtl_->pe_retired_o != 0) trace_.report(unpack_commit(rtl_->pe_commit_o, trapped), now_ - 1);
    return outputs_;
  }

  PeStatus pe_status() override {
    PeStatus status = trace_.totals();
    status.held = rtl_->pe_held_o != 0;
    status.pc = rtl_->pe_pc_o;
    status.wait = static_cast<PeWait>(rtl_->pe_wait_o);  // In the order of vp_apmu_pkg::wait_e.
    status.wait_mask = rtl_->pe_wait_mask_o;
    return status;
  }

  std::optional<std::uint32_t> debug(const WordAccess& access) override {
    if (access.address > std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
    enter_backdoor();
    std::uint32_t word = 0;
    if (vp_apmu_peek(access.address, &word) == 0) return std::nullopt;
    if (!access.write) return word;
    if (vp_apmu_poke(access.address, access.merged(word)) == 0) return std::nullopt;
    rtl_->eval();
    return word;
  }

  std::uint32_t take_overwritten_counters() override {
    enter_backdoor();
    return vp_apmu_take_overwritten();
  }

  std::optional<std::uint32_t> read_pe_csr(unsigned number) override {
    enter_backdoor();
    std::uint32_t word = 0;
    return vp_apmu_peek_csr(number, &word) != 0 ? std::optional(word) : std::nullopt;
  }

  std::optional<ApmuState> state() override {
    enter_backdoor();
    ApmuState state;
    if (vp_apmu_peek_pe(&state.runs, &state.pc, &state.privilege) == 0) return std::nullopt;
    const auto peek = [this](Address address) { return debug({.address = address}).value(); };
    state.timer = std::uint64_t{peek(VP_APMU_TIMER + 4)} << 32 | peek(VP_APMU_TIMER);
    state.period = std::uint64_t{peek(VP_APMU_PERIOD + 4)} << 32 | peek(VP_APMU_PERIOD);
    for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index)
      state.budgets[index] = peek(VP_APMU_COUNTER0 + VP_COUNTER_STRIDE * index + VP_COUNTER_BUDGET);
    for (unsigned index = 0; index < state.csrs.size(); ++index)
      vp_apmu_peek_csr(ApmuState::kCsrs[index], &state.csrs[index]);
    read_pe_words(*rtl_.operator->(), state);
    return state;
  }

  void restore(const ApmuState& state) override { write_apmu_state(*rtl_.operator->(), state); }

 private:
  void drive(const Inputs& inputs) {
    const std::uint32_t ports = inputs.packets != nullptr ? inputs.packets->ports : 0;
    for (unsigned index = 0; index < VP_NUM_PORTS; ++index)
      rtl_->packets_i[index] = (ports >> index & 1) != 0 ? inputs.packets->packets[index].pack() : 0;
    rtl_->bus_req_i = static_cast<CData>(inputs.bus != nullptr);
    if (inputs.bus != nullptr) {
      rtl_->bus_write_i = static_cast<CData>(inputs.bus->write);
      rtl_->bus_addr_i = inputs.bus->address;
      rtl_->bus_strobe_i = inputs.bus->strobe;
      rtl_->bus_wdata_i = inputs.bus->data;
    }
    rtl_->manager_done_i = static_cast<CData>(inputs.manager != nullptr);
    if (inputs.manager != nullptr) {
      rtl_->manager_rdata_i = inputs.manager->data;
      rtl_->manager_error_i = static_cast<CData>(inputs.manager->error);
    }
  }

  void enter_backdoor() const {
    svSetScope(const_cast<VerilatedScope*>(rtl_.context().scopeFind("TOP.vp_apmu.u_backdoor")));
  }

  PeTrace& trace_;
  Cycle now_ = 0;
  Outputs outputs_;
  WordAccess request_;
  VerilatedDesign<Vvp_apmu> rtl_;
};

}  // namespace

std::unique_ptr<ApmuLogic> make_verilated_apmu(const ApmuConfig& config, PeTrace& trace) {
  return std::make_unique<VerilatedApmu>(config, trace);
}

}  // namespace vp
