#pragma once

#include <vector>

#include "tests/platform/twin/handlers.h"
#include "tests/support/rng.h"

namespace vp::test {

/// What holds throughout one stretch of a stream.
struct Episode {
  /// Results may depend on timing and on what the caches and TLBs hold.
  bool timed = false;
  bool interrupts = false;
  isa::Privilege privilege = isa::kMachine;
  bool paged = false;
  /// MPRV is set.
  bool borrows_privilege = false;
  /// TSR is set.
  bool traps_sret = false;
  /// Loads and stores may be misaligned, and may meet any page and any protection.
  bool data_faults = true;
  /// Some snippets are of floating point.
  bool floats = false;
  /// A function in uncached memory, which returns through kResume.
  Address uncached_function = 0;

  bool translates_fetches() const { return paged && privilege != isa::kMachine; }
  bool translates_data() const { return translates_fetches() || (paged && borrows_privilege); }
};

/// Changes the integer register `through`.
void emit_float_constant(Assembler& code, unsigned rd, std::uint64_t value, unsigned through);

/// Emits random instructions, in groups that always reach their end and store only to data. Each episode favours other
/// kinds, since a uniform mix would hardly ever fill a queue.
class Snippets {
 public:
  Snippets(Assembler& code, Rng& rng, const Episode& episode);

  /// For the body to call. Each calls the one before, which overflows the return stack.
  void emit_functions();
  void emit_body(unsigned snippets);
  /// Without calls. Returns its address.
  Address emit_leaf(unsigned link);

 private:
  using Kind = void (Snippets::*)();

  void favour(std::vector<Kind>& kinds, Kind kind, unsigned weight);
  void emit_some(const std::vector<Kind>& kinds, unsigned count);
  Address entry_point();
  unsigned source();
  unsigned target();
  unsigned temporary();
  unsigned pointer();
  unsigned float_register(unsigned bytes);
  unsigned any_offset(unsigned width);
  std::uint32_t arithmetic_bits();
  std::uint32_t float_bits();
  std::uint32_t compressed_bits(bool may_trap);
  void jump_register(unsigned link, unsigned base);
  void emit_return(unsigned link);
  void access(unsigned base, bool stores);
  void aim(unsigned reg);
  void write_csr(CsrOp op, unsigned number, std::uint64_t value);
  void loop_over(const std::vector<Kind>& kinds, unsigned most_snippets);

  // These fit anywhere.
  void arithmetic();
  void multiply();
  void divide();
  void constant();
  void compressed();
  void load();
  void store();
  void indexed_access();
  void atomic();
  void any_word();
  void system_instruction();
  void fence();
  void plain_csr();
  void mode_csr();
  void counter_csr();
  void skip();
  void computed_jump();
  void float_arithmetic();
  void float_constant();
  void float_access();
  void float_word();
  void float_csr();
  // These only the body has.
  void move_pointer();
  void sweep();
  void call();
  void loop();
  void float_loop();
  void device();
  void change_code();
  void change_translation();

  Assembler& code_;
  Rng& rng_;
  Episode episode_;
  std::vector<Kind> simple_kinds_;
  std::vector<Kind> body_kinds_;
  std::vector<Address> functions_;
  unsigned last_target_ = 0;
  unsigned last_float_target_ = 0;
  /// Few make hazards common, and many keep the FPU full.
  unsigned float_pairs_ = rng_.pick({2, 6, 16});
  unsigned depth_ = 0;
  bool in_loop_ = false;
};

}  // namespace vp::test
