#include "tests/models/monitor/twin/random_programs.h"

#include "models/monitor/errata.h"
#include "tests/models/monitor/apmu_bench.h"
#include "tests/models/monitor/twin/apmu_pair.h"

namespace vp::test {
namespace {

using namespace rv32;

constexpr Word kOp = 0x33;
constexpr Word kOpImm = 0x13;
constexpr Word kSystem = 0x73;
constexpr Word kMcause = 0x342;
constexpr Word kHighHalf = 0x80;
constexpr std::uint16_t kCompressedNop = 1;
constexpr unsigned kPageHalfwords = 128;

Code branch_by(Word funct3, Word rs1, Word rs2, int offset) {
  const auto imm = static_cast<Word>(offset);
  return r_type(0x63, funct3, (imm >> 12 & 1) << 6 | (imm >> 5 & 0x3F), (imm & 0x1E) | (imm >> 11 & 1), rs1, rs2);
}

class Writer {
 public:
  Writer(Rng& rng, const ApmuConfig& config) : rng_(rng), config_(config) {}

  std::vector<std::uint16_t> instructions() {
    const unsigned end = config_.ispm_bytes / 2;
    const Word handler = VP_ISPM_BASE + config_.ispm_bytes / 2;
    while (halves_.size() < end) {
      if (halves_.size() == end / 2) put_handler();
      put({li(5, handler), csrw(kMtvec, 5)});
      while (halves_.size() % kPageHalfwords < kPageHalfwords - 16) put_snippet();
      // The last page runs off the end, at times in the middle of an instruction.
      while (halves_.size() % kPageHalfwords != 0)
        halves_.push_back(halves_.size() == end - 1 ? rng_.word() : kCompressedNop);
    }
    return halves_;
  }

  std::vector<std::uint16_t> loops() {
    while (halves_.size() < config_.ispm_bytes / 2) {
      put_loop();
      while (halves_.size() % kPageHalfwords != 0) halves_.push_back(kCompressedNop);
    }
    halves_.resize(halves_.size() - 2 - Errata(config_.errata).fetch_offset() / 2);
    put(jump(-2 * static_cast<int>(halves_.size())));
    return halves_;
  }

  std::vector<std::uint16_t> polls() {
    put({li(kMemory, dspm()), li(kIndex, rng_.below(kBusyCounters))});
    const std::size_t head = halves_.size();
    for (unsigned count = rng_.between(5, 300); count > 0; --count) put_poll_work();
    if (rng_.one_in(2)) put_loop();
    for (Word csr = kMinstret; csr <= kLastEventCounter; ++csr) put(csrr(5, csr));
    put(jump(-2 * static_cast<int>(halves_.size() - head)));
    halves_.resize(halves_.size() + 2, kCompressedNop);
    return halves_;
  }

 private:
  void put(const Code& code) {
    for (const Word word : code.words) {
      halves_.push_back(word);
      halves_.push_back(word >> 16);
    }
  }

  /// Mostly those that compressed instructions use.
  Word reg() { return rng_.one_in(4) ? rng_.below(32) : 8 + rng_.below(8); }
  Word condition() { return rng_.pick_word({0, 1, 4, 5, 6, 7}); }
  Word dspm() const { return config_.dspm_base(); }

  // Goes on in the ISPM, 2 bytes after the trap, and in machine mode after a user's `ecall`.
  void put_handler() {
    put({csrr(5, kMcause), i_type(kOpImm, 7, 5, 5, 8), addi(6, 0, 0x300), mul(5, 5, 6),
         i_type(kSystem, 2, 0, 5, kMstatus), csrr(5, kMepc), li(6, VP_ISPM_BASE), r_type(kOp, 0, 0x20, 5, 5, 6),
         addi(5, 5, 2), li(7, config_.ispm_bytes - 1), r_type(kOp, 7, 0, 5, 5, 7), r_type(kOp, 0, 0, 5, 5, 6),
         csrw(kMepc, 5), mret()});
  }

  Word csr() {
    return rng_.pick_word({0x300 + rng_.below(7), 0x340 + rng_.below(5), 0x300 + rng_.below(0x50), kMcountinhibit,
                           kMcycle + rng_.below(14), kMcycle + rng_.below(14), kMcycle + kHighHalf + rng_.below(14),
                           kMcycle + rng_.below(0xA0), 0xF10 + rng_.below(7), 0x7C0 + rng_.below(3), rng_.below(4096)});
  }

  Word address() {
    return rng_.pick_word({dspm() + rng_.below(128), dspm() + rng_.below(128), dspm() - rng_.below(4),
                           dspm() + config_.dspm_bytes - rng_.below(6), random_register(rng_),
                           random_register(rng_) + rng_.below(4), VP_APMU_BASE - rng_.below(4), rng_.word()});
  }

  void put_snippet() {
    const Word rd = reg();
    const Word base = 8 + rng_.below(8);
    const int offset = rng_.signed_between(-40, 40);
    switch (rng_.below(16)) {
      case 0:
        return put(li(rd, rng_.word_operand()));
      case 1:
        return put(r_type(kOp, rng_.below(8), rng_.pick_word({0, 0, 1, 1, 0x20}), rd, reg(), reg()));
      case 2:
        return put(i_type(kOpImm, rng_.below(8), rd, reg(), rng_.word() & rng_.pick_word({0xFFF, 0x41F, 0x1F})));
      case 3:
      case 4:
        return put({li(base, address() - offset), i_type(0x03, rng_.pick_word({0, 1, 2, 2, 4, 5}), rd, base, offset)});
      case 5:
        return put({li(base, address() - offset), s_type(0x23, rng_.below(3), base, reg(), offset)});
      case 6:
        return put(branch_by(condition(), reg(), reg(), 2 * rng_.signed_between(rng_.one_in(16) ? -8 : 1, 8)));
      case 7:
        return put(i_type(kSystem, rng_.pick_word({1, 2, 3, 5, 6, 7}), rd, rng_.one_in(2) ? 0 : reg(), csr()));
      case 8:
        return put(csrr(rd, kMcycle + rng_.below(13)));
      case 9:
        return put_counter_instruction(rd, base);
      case 10:
        return put_rarity(rd, base);
      case 11:
        // Arithmetic, which most compressed instructions are not.
        return halves_.push_back((rng_.word() & 0x1FFC) |
                                 rng_.pick_word({0x0001, 0x4001, 0x6001, 0x8001, 0x0002, 0x8002}));
      case 12:
        return halves_.push_back((rng_.word() & 0xFFFC) | rng_.below(3));
      case 13:
        return put(Code(jump(2 * rng_.between(2, 6)).words[0] | rd << 7));
      default:
        return halves_.push_back((rng_.word() & 0x0FFC) | 0x8001);
    }
  }

  void put_counter_instruction(Word rd, Word base) {
    const Word part = rng_.below(4);
    const Word index = rng_.below(rng_.one_in(8) ? 40 : kBusyCounters);
    const Word mask = rng_.word() | 0x15;
    put(addi(7, 0, static_cast<int>(part)));
    if (rng_.one_in(3))
      return put({li(base, mask - part), rng_.one_in(4) ? cnt_wfo(rd, base, 7) : cnt_wfp(rd, base, 7)});
    put({li(base, index - part), rng_.one_in(2) ? cnt_rd(rd, base, 7) : cnt_wr(base, reg(), static_cast<int>(part))});
  }

  void put_rarity(Word rd, Word base) {
    constexpr Word kAuipc = 0x17;
    constexpr Word kEcall = 0x73;
    constexpr Word kEbreak = 0x00100073;
    constexpr Word kDret = 0x7B200073;
    constexpr Word kFence = 0x0F;
    constexpr Word kFenceI = 0x100F;
    constexpr Word kTrapWfiInUserMode = 1U << 21;
    switch (rng_.below(8)) {
      case 0:
        return put({Code(base << 7 | kAuipc), i_type(0x67, 0, rd, base, rng_.between(8, 17))});
      case 1:
        return put({li(base, kTrapWfiInUserMode | (rng_.word() & 0x20888)), csrw(kMstatus, base),
                    Code(base << 7 | kAuipc), addi(base, base, 16), csrw(kMepc, base), mret(),
                    Code(rng_.pick_word({kEcall, wfi().words[0], mret().words[0]}))});
      case 2:
        return put({li(base, VP_ISPM_BASE + config_.ispm_bytes - 2 * rng_.below(4)), jr(base)});
      case 3:
      case 4:
        return put(
            Code(rng_.pick_word({kEcall, kEbreak, kDret, kFence, kFenceI, kFenceI | rd << 7, kEcall | rd << 7})));
      default:
        return put(
            Code((rng_.word() & ~0x7FU & rng_.pick_word({~0U, 0x43FFFFFF})) |
                 rng_.pick_word({0x03, 0x07, 0x0F, 0x13, 0x17, 0x23, 0x33, 0x37, kSystem, rng_.below(128) | 3})));
    }
  }

  // The registers of a loop. The loop's own values are in x8 to x11.
  enum LoopRegister : Word {
    kNow = 8,
    kDeadline = 12,
    kStart,
    kMemory,
    kCounterPage,
    kTimerPage,
    kMask,
    kIndex,
    kSetBits
  };

  Word loop_value() { return kNow + rng_.below(4); }
  Word loop_operand() { return rng_.one_in(2) ? loop_value() : rng_.pick_word({0, kDeadline, kStart}); }

  void put_loop() {
    const Word index = rng_.one_in(2) ? VP_NUM_COUNTERS - 1 : rng_.below(kBusyCounters);
    const Code read_time =
        rng_.one_in(6) ? lw(kNow, kTimerPage) : csrr(kNow, rng_.pick_word({kMcycle, kMcycle, kMinstret}));
    put({li(kMemory, dspm()), li(kCounterPage, counter(index)), li(kTimerPage, VP_APMU_TIMER),
         li(kMask, 1U << index | 1U << rng_.below(kBusyCounters)), li(kIndex, index),
         li(kSetBits, kPending | kOverflow), li(kNow + 1, rng_.word_operand() - rng_.below(400))});
    if (rng_.one_in(2)) put(csrw(rng_.pick_word({kMcycle, kMcycle, kMinstret}), kNow + 1));
    put({read_time, addi(kStart, kNow, 0), addi(kDeadline, kNow, rng_.between(20, 600))});
    if (rng_.one_in(2)) halves_.push_back(kCompressedNop);

    const std::size_t head = halves_.size();
    for (unsigned count = rng_.below(4); count > 0; --count) put_loop_work();
    put(read_time);
    const auto back = [&] { return -2 * static_cast<int>(halves_.size() - head); };
    if (rng_.one_in(3)) put(branch_by(condition(), loop_value(), loop_operand(), rng_.one_in(2) ? 8 : 4));
    switch (rng_.below(5)) {
      case 0:
        put(branch_by(rng_.pick_word({4, 6}), kNow, kDeadline, back()));
        break;
      case 1:
        put(r_type(kOp, 0, 0x20, kNow, kNow, kDeadline));
        put(branch_by(4, kNow, 0, back()));
        break;
      case 2:
        put(r_type(kOp, rng_.pick_word({2, 3}), 0, kNow, kNow, kDeadline));
        put(branch_by(1, kNow, 0, back()));
        break;
      case 3:
        put({r_type(kOp, 0, 0x20, kNow, kNow, kStart), i_type(kOpImm, 5, kNow, kNow, rng_.between(5, 9))});
        put(branch_by(0, kNow, 0, back()));
        break;
      default:
        put({r_type(kOp, 0, 0x20, kNow, kDeadline, kNow), branch_by(5, 0, kNow, 8)});
        put(jump(back()));
    }
    for (Word value = kNow; value < kDeadline; ++value) put(addi(value, value, 0));
    for (Word csr = kMinstret; csr <= kLastEventCounter; ++csr) put(csrr(5, csr));
  }

  void put_poll_work() {
    constexpr Word kRa = 1;
    constexpr Word kSp = 2;
    const Word rd = loop_value();
    if (rng_.one_in(100)) return put(cnt_wr(kIndex, rd));
    switch (rng_.below(12)) {
      case 0:
        return put({addi(5, 0, rng_.signed_between(0, kBusyCounters)), cnt_rd(rd, 5)});
      case 1:
        return put(csrr(rd, kMcycle));
      case 2:
        return put(i_type(0x03, rng_.pick_word({0, 1, 2, 2, 4, 5}), rd, kMemory,
                          rng_.one_in(8) ? rng_.below(32) : 4 * rng_.below(8)));
      case 3:
        return put(s_type(0x23, rng_.below(3), kMemory, rd, rng_.one_in(8) ? rng_.below(32) : 4 * rng_.below(8)));
      case 4:
        return put({branch_by(condition(), rd, loop_operand(), 8), addi(rd, rd, 1)});
      case 5:
        // Two calls of a function that only returns.
        return put({jump(8), jr(kRa), Code(jump(-4).words[0] | kRa << 7), Code(jump(-8).words[0] | kRa << 7)});
      case 6:
        return put(addi(kSp, rd, 0));
      case 7:
      case 8:
        return halves_.push_back(kCompressedNop);
      default:
        return put(r_type(kOp, rng_.below(8), rng_.pick_word({0, 0, 0, 1}), rd, loop_operand(), loop_operand()));
    }
  }

  void put_loop_work() {
    const Word rd = loop_value();
    switch (rng_.below(12)) {
      case 0:
        return put(addi(rd, rd, rng_.signed_between(-3, 3)));
      case 1:
      case 2:
        return put(r_type(kOp, rng_.below(8), rng_.pick_word({0, 0, 1}), rd, loop_operand(), loop_operand()));
      case 3:
        return put(i_type(kOpImm, rng_.below(8), rd, loop_value(), rng_.below(32)));
      case 4:
        return put(csrr(rd, kMcycle + rng_.pick_word({0, kHighHalf, kHighHalf + 2, 2 + rng_.below(11)})));
      case 5:
        return put(lw(rd, kMemory, rng_.between(0, 8)));
      case 6:
        return put(sw(loop_operand(), kMemory, rng_.between(0, 8)));
      case 7:
        return put(rng_.one_in(2) ? lbu(rd, kTimerPage, rng_.between(0, 8)) : lw(rd, kCounterPage));
      case 8:
        return put(rng_.one_in(2) ? cnt_rd(rd, kIndex) : cnt_wr(kIndex, loop_operand()));
      case 9:
        return put({sw(kSetBits, kCounterPage), cnt_wfo(rd, kMask), cnt_wr(kIndex, 0)});
      default:
        return put({sw(kSetBits, kCounterPage), rng_.one_in(2) ? cnt_wfp(rd, kMask) : cnt_wfo(rd, kMask)});
    }
  }

  Rng& rng_;
  const ApmuConfig& config_;
  std::vector<std::uint16_t> halves_;
};

}  // namespace

std::vector<std::uint16_t> random_instructions(Rng& rng, const ApmuConfig& config) {
  return Writer(rng, config).instructions();
}

std::vector<std::uint16_t> random_loops(Rng& rng, const ApmuConfig& config) { return Writer(rng, config).loops(); }

std::vector<std::uint16_t> random_polls(Rng& rng, const ApmuConfig& config) { return Writer(rng, config).polls(); }

}  // namespace vp::test
