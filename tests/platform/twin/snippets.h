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
  /// A function in uncached memory, which returns through kResume.
  Address uncached_function = 0;

  bool translates_fetches() const { return paged && privilege != isa::kMachine; }
  bool translates_data() const { return translates_fetches() || (paged && borrows_privilege); }
};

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
  std::uint32_t arithmetic_bits();
  std::uint32_t compressed_bits(bool may_trap);
  void jump_register(unsigned link, unsigned base);
  void emit_return(unsigned link);
  void after_access();
  void access(unsigned base, bool stores);
  void aim(unsigned reg);
  void write_csr(CsrOp op, unsigned number, std::uint64_t value);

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
  // These only the body has.
  void move_pointer();
  void sweep();
  void call();
  void loop();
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
  unsigned depth_ = 0;
  bool in_loop_ = false;
};

}  // namespace vp::test
