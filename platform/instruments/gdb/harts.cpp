#include "platform/instruments/gdb/target.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "models/isa/csr_numbers.h"
#include "models/isa/encoding.h"
#include "platform/instruments/profile/profile_config.h"

namespace vp::gdb {
namespace {

namespace csr = isa::csr;

// clang-format off
constexpr std::array<NamedCsr, 25> kHartCsrs = {{
    {"fflags", csr::kFflags}, {"frm", csr::kFrm}, {"fcsr", csr::kFcsr},
    {"sstatus", csr::kSstatus}, {"sie", csr::kSie}, {"stvec", csr::kStvec}, {"sscratch", csr::kSscratch},
    {"sepc", csr::kSepc}, {"scause", csr::kScause}, {"stval", csr::kStval}, {"sip", csr::kSip}, {"satp", csr::kSatp},
    {"mstatus", csr::kMstatus}, {"medeleg", csr::kMedeleg}, {"mideleg", csr::kMideleg}, {"mie", csr::kMie},
    {"mtvec", csr::kMtvec}, {"mscratch", csr::kMscratch}, {"mepc", csr::kMepc}, {"mcause", csr::kMcause},
    {"mtval", csr::kMtval}, {"mip", csr::kMip}, {"mcycle", csr::kMcycle}, {"minstret", csr::kMinstret},
    {"mhartid", csr::kMhartid}}};
// clang-format on

class Hart final : public Processor, private CoreObserver, private CommitGate {
 public:
  using All = std::vector<Hart*>;

  Hart(unsigned index, Tile& tile, const RunPlan& plan, CoreMemory& memory, std::shared_ptr<const All> all)
      : Processor(fmt::format("hart {}", index), isa::Isa::kRv64Gc),
        index_(index),
        started_(plan.starts.at(index).has_value()),
        program_(plan.images.at(plan.programs.at(index))),
        has_kernel_(plan.config.boots_linux()),
        probed_(plan.config.part<ProfileConfig>().on_core() &&
                plan.config.part<ProfileConfig>().method == kProfileByTraps && profiled_core(plan.config) == index),
        tile_(tile),
        memory_(memory),
        all_(std::move(all)) {
    state_.pc = plan.starts.at(index).value_or(0);
    tile.add_observer(*this);
    tile.set_gate(*this);
  }

  std::span<const NamedCsr> csrs() const override { return kHartCsrs; }
  bool can_run() const override { return started_; }
  std::string activity() const override { return !started_ ? "idle" : asleep_ ? "asleep in wfi" : "running"; }

  bool handles_ebreak() const override {
    const bool delegated =
        tile_.privilege() != isa::kMachine && (csr_value(csr::kMedeleg) >> isa::kBreakpoint & 1) != 0;
    return has_kernel_ ||
           program_.linked_pc(csr_value(delegated ? csr::kStvec : csr::kMtvec) & ~Address{3}).has_value();
  }

  Refusal write_register(unsigned number, std::uint64_t value) override {
    TileEditor* editor = tile_.editor();
    if (editor == nullptr) return "the RTL's registers cannot be written; run with --fidelity fast";
    if (!started_) return name() + " is idle";
    if (may_have_acted()) return name() + " is at an atomic or a device's load, which may have acted; stepi first";
    if (number == kPcRegister) {
      state_.pc = value & ~Address{1};
      editor->rouse();
    } else if (number < kPcRegister) {
      if (number != 0) editor->set_register(number, state_.x.at(number) = value);
    } else if (number < kFirstCsrRegister) {
      number = number - kFirstFloatRegister + isa::kF0;
      editor->set_register(number, state_.x.at(number) = value);
    } else if (number < kFirstCsrRegister + csr::kMcycle) {
      editor->set_csr(number - kFirstCsrRegister, value);
    } else {
      return "this register can only be read";
    }
    editor->restart_at(pc());
    return std::nullopt;
  }

  std::size_t read_memory(Address address, std::span<std::uint8_t> bytes) override {
    return by_pieces(address, bytes,
                     [this](Address physical, auto piece) { return memory_.read(index_, physical, piece); });
  }

  std::size_t write_memory(Address address, std::span<const std::uint8_t> bytes) override {
    return by_pieces(address, bytes, [this](Address physical, auto piece) {
      if (!memory_.write(physical, piece)) return false;
      for (Hart* hart : *all_) hart->on_memory_changed(physical, piece.size());
      return true;
    });
  }

 private:
  /// How many instructions can have issued and not committed.
  static constexpr unsigned kScoreboardEntries = 8;

  std::uint64_t csr_value(unsigned number) const { return tile_.read_csr(number).value_or(0); }

  std::optional<std::uint64_t> read_system_register(unsigned number) const override {
    if (number == kPrivilegeRegister) return tile_.privilege();
    number -= kFirstCsrRegister;
    if (std::ranges::count(kHartCsrs, number, &NamedCsr::number) == 0) return std::nullopt;
    if (number == csr::kMhartid) return index_;
    if (number == csr::kMinstret) return recent_commits().count();
    return started_ ? csr_value(number) : 0;
  }

  std::optional<Address> physical_of(Address address) {
    if (!started_ || tile_.privilege() == isa::kMachine) return address;
    return memory_.translate(index_, csr_value(csr::kSatp), address);
  }

  /// No piece crosses a page or the end of a device.
  template <typename Bytes, typename Transfer>
  std::size_t by_pieces(Address address, Bytes bytes, const Transfer& transfer) {
    constexpr Address kPieceBytes = 64;
    std::size_t done = 0;
    while (done < bytes.size()) {
      const Bytes piece =
          bytes.subspan(done, std::min(bytes.size() - done, kPieceBytes - (address + done) % kPieceBytes));
      const std::optional<Address> physical = physical_of(address + done);
      if (!physical || !transfer(*physical, piece)) break;
      done += piece.size();
    }
    return done;
  }

  /// The next instruction must not be dropped and run again.
  bool may_have_acted() {
    const Access access = next_access();
    const std::optional<Address> physical = access.reads ? physical_of(access.address) : std::nullopt;
    return access.atomic || (physical && !is_plain_memory(*physical));
  }

  // Loads in the pipeline have read the old bytes. A fast core runs them again; of the RTL's, the user is warned.
  void on_memory_changed(Address physical, std::size_t bytes) {
    if (!started_) return;
    if (tile_.editor() != nullptr) {
      must_restart_ = true;
      return restart_if_possible();
    }
    changed_from_ = doubtful_commits_ == 0 ? physical : std::min(changed_from_, physical);
    changed_to_ = std::max(doubtful_commits_ == 0 ? 0 : changed_to_, physical + bytes);
    doubtful_commits_ = kScoreboardEntries;
  }

  void restart_if_possible() {
    must_restart_ = may_have_acted();
    if (!must_restart_) tile_.editor()->restart_at(pc());
  }

  void check_load(const Commit& commit, unsigned bytes) {
    const Address physical = physical_of(commit.load_address).value_or(0);
    std::array<std::uint8_t, sizeof commit.rd_value> current{};
    if (physical + bytes <= changed_from_ || physical >= changed_to_ || commit.rd == 0 ||
        !memory_.read(index_, physical, std::span(current).first(bytes)) ||
        (std::bit_cast<std::uint64_t>(current) ^ commit.rd_value) << (64 - 8 * bytes) == 0) {
      return;
    }
    listener_->tell_user(
        fmt::format("{}'s load at {:#x} had read {:#x} before you wrote it, and kept the old value; with --fidelity "
                    "fast it would be run again",
                    name(), commit.pc, commit.load_address));
  }

  void before_commit(Address pc, bool is_ebreak) override {
    state_.pc = pc;
    listener_->before_instruction(*this);
    // GDB may have moved the pc, or written over the instruction.
    if (is_ebreak && !probed_ && state_.pc == pc && next_instruction().op == isa::Op::kEbreak)
      listener_->before_ebreak(*this);
  }

  void on_commit(const Commit& commit, Cycle /*now*/) override {
    const std::uint32_t bits = isa::first_instruction(commit.instruction);
    const isa::Instruction instruction = retire(commit.pc, bits, (bits & 3) == 3 ? 4 : 2, commit.rd, commit.rd_value);
    if (instruction.op == isa::Op::kMret) state_.pc = csr_value(csr::kMepc);
    if (instruction.op == isa::Op::kSret) state_.pc = csr_value(csr::kSepc);
    fault_.reset();
    if (doubtful_commits_ == 0) return;
    --doubtful_commits_;
    if (commit.is_load) check_load(commit, instruction.bytes);
  }

  void on_wait(bool waiting, Cycle /*now*/) override { asleep_ = waiting; }

  void on_trap(const Trap& trap, Cycle /*now*/) override {
    enter_trap(trap.pc, trap.is_interrupt());
    trap_ = trap;
  }

  void after_commit() override {
    const std::optional<Trap> trap = std::exchange(trap_, std::nullopt);
    if (trap) state_.pc = handler_of(*trap);
    if (must_restart_) restart_if_possible();
    listener_->after_instruction(*this, trap && trap->is_interrupt());
  }

  Address handler_of(const Trap& trap) const {
    const std::uint64_t vector = csr_value(tile_.privilege() == isa::kMachine ? csr::kMtvec : csr::kStvec);
    const bool vectored = (vector & 1) != 0 && trap.is_interrupt();
    return vectored ? (vector & ~Address{0xFF}) | (trap.cause & 0x3F) << 2 : vector & ~Address{3};
  }

  unsigned index_;
  bool started_;
  const Image& program_;
  bool has_kernel_;
  /// Its ebreaks are the profiler's.
  bool probed_;
  Tile& tile_;
  CoreMemory& memory_;
  std::shared_ptr<const All> all_;
  bool asleep_ = false;
  std::optional<Trap> trap_;

  bool must_restart_ = false;
  unsigned doubtful_commits_ = 0;
  Address changed_from_ = 0;
  Address changed_to_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<Processor>> make_harts(Soc& soc, CoreMemory& memory, const RunPlan& plan) {
  const auto all = std::make_shared<Hart::All>();
  std::vector<std::unique_ptr<Processor>> harts;
  for (unsigned index = 0; index < soc.cores(); ++index) {
    auto hart = std::make_unique<Hart>(index, soc.core(index).tile, plan, memory, all);
    all->push_back(hart.get());
    harts.push_back(std::move(hart));
  }
  return harts;
}

}  // namespace vp::gdb
