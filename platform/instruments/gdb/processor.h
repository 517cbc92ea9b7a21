#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "models/bus/cycle.h"
#include "models/isa/instruction.h"

namespace vp::gdb {

// GDB's numbers of the registers after x31.
inline constexpr unsigned kPcRegister = 32;
inline constexpr unsigned kFirstFloatRegister = 33;
inline constexpr unsigned kFirstCsrRegister = 65;
inline constexpr unsigned kPrivilegeRegister = kFirstCsrRegister + 4096;

struct NamedCsr {
  std::string_view name;
  unsigned number = 0;
};

/// What an instruction does to memory, at its virtual address.
struct Access {
  Address address = 0;
  unsigned bytes = 0;
  bool reads = false;
  bool writes = false;
  bool atomic = false;
};

class Processor;

/// Told inside a cycle, where it may keep the simulation waiting.
class ProcessorListener {
 public:
  virtual ~ProcessorListener() = default;
  /// The instruction at its pc() is about to commit or trap.
  virtual void before_instruction(Processor& processor) = 0;
  /// After that, if it is an `ebreak`. Returns whether the processor was moved to another instruction.
  virtual bool before_ebreak(Processor& processor) = 0;
  /// It has, or an interrupt was taken.
  virtual void after_instruction(Processor& processor, bool interrupted) = 0;
  /// Something that the user must know.
  virtual void tell_user(const std::string& line) = 0;
};

/// A hart or the PE as one of GDB's threads: its state between two commits, which it follows by watching them.
class Processor {
 public:
  /// Why a write is refused.
  using Refusal = std::optional<std::string>;

  virtual ~Processor() = default;
  void set_listener(ProcessorListener& listener) { listener_ = &listener; }

  const std::string& name() const { return name_; }
  unsigned register_bytes() const { return is_hart() ? 8 : 4; }
  /// Of the next instruction.
  Address pc() const { return state_.pc; }
  std::optional<std::uint64_t> read_register(unsigned number) const;
  /// How many more traps it has taken than it has returned from.
  std::int64_t trap_depth() const { return trap_depth_; }
  /// After the run: goes back to the instruction that trapped, if the processor never got over that.
  bool rewind_to_fault();

  virtual std::span<const NamedCsr> csrs() const = 0;
  /// It has an FPU, and modes below machine mode.
  bool is_hart() const { return isa_ == isa::Isa::kRv64Gc; }
  /// False for one that has no program.
  virtual bool can_run() const = 0;
  /// For `info threads`.
  virtual std::string activity() const = 0;
  virtual Refusal write_register(unsigned number, std::uint64_t value) = 0;
  /// Both return how many bytes from the first were transferred.
  virtual std::size_t read_memory(Address address, std::span<std::uint8_t> bytes) = 0;
  virtual std::size_t write_memory(Address address, std::span<const std::uint8_t> bytes) = 0;
  /// Of the instruction at pc(). It has no bytes if that is no load, store or atomic.
  Access next_access();
  /// Whether the program has a trap handler of its own for an `ebreak` at pc().
  virtual bool handles_ebreak() const { return false; }
  /// Moves pc() past the instruction there.
  Refusal skip_instruction();

 protected:
  struct State {
    /// With the floating-point registers, as an instruction numbers them.
    std::array<std::uint64_t, isa::kRegisters> x{};
    Address pc = 0;
  };

  Processor(std::string name, isa::Isa isa) : name_(std::move(name)), isa_(isa) {}

  /// Moves `state_` past an instruction. A trap return's pc is the caller's to set.
  isa::Instruction retire(Address pc, std::uint32_t bits, unsigned length, unsigned rd, std::uint64_t value);
  void enter_trap(Address pc, bool is_interrupt);
  isa::Instruction next_instruction();
  /// A CSR or kPrivilegeRegister, by GDB's number.
  virtual std::optional<std::uint64_t> read_system_register(unsigned number) const = 0;

  ProcessorListener* listener_ = nullptr;
  State state_;
  /// Before the first exception that it has not got over.
  std::optional<State> fault_;

 private:
  Address truncated(std::uint64_t value) const {
    return register_bytes() == 8 ? value : static_cast<std::uint32_t>(value);
  }

  std::string name_;
  isa::Isa isa_;
  std::int64_t trap_depth_ = 0;
};

inline constexpr std::string_view kMalformed = "E01";

/// Answers a packet that reads or writes registers or memory: g, G, p, P, m, M or X.
std::string inspect(Processor& processor, std::string_view packet);
/// Answers qXfer for the XML documents that describe the registers and the threads.
std::string read_document(std::span<const std::unique_ptr<Processor>> processors, std::string_view request);

}  // namespace vp::gdb
