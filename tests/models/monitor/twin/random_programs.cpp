#include "tests/models/monitor/twin/random_programs.h"

#include "models/monitor/errata.h"
#include "tests/models/monitor/apmu_bench.h"
#include "tests/models/monitor/twin/lock_step.h"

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
  Writer(Dice& dice, const ApmuConfig& config) : dice_(dice), config_(config) {}

  std::vector<std::uint16_t> instructions() {
    const unsigned end = config_.ispm_bytes / 2;
    const Word handler = VP_ISPM_BASE + config_.ispm_bytes / 2;
    while (halves_.size() < end) {
      if (halves_.size() == end / 2) put_handler();
      put({li(5, handler), csrw(kMtvec, 5)});
      while (halves_.size() % kPageHalfwords < kPageHalfwords - 16) put_snippet();
      // The last page runs off the end, at times in the middle of an instruction.
      while (halves_.size() % kPageHalfwords != 0)
        halves_.push_back(halves_.size() == end - 1 ? dice_.word() : kCompressedNop);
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

 private:
  void put(const Code& code) {
    for (const Word word : code.words) {
      halves_.push_back(word);
      halves_.push_back(word >> 16);
    }
  }

  /// Mostly those that compressed instructions use.
  Word reg() { return dice_.one_in(4) ? dice_.below(32) : 8 + dice_.below(8); }
  Word condition() { return dice_.pick({0, 1, 4, 5, 6, 7}); }
  Word dspm() const { return config_.dspm_base(); }

  // Goes on in the ISPM, 2 bytes after the trap, and in machine mode after a user's `ecall`.
  void put_handler() {
    put({csrr(5, kMcause), i_type(kOpImm, 7, 5, 5, 8), addi(6, 0, 0x300), mul(5, 5, 6),
         i_type(kSystem, 2, 0, 5, kMstatus), csrr(5, kMepc), li(6, VP_ISPM_BASE), r_type(kOp, 0, 0x20, 5, 5, 6),
         addi(5, 5, 2), li(7, config_.ispm_bytes - 1), r_type(kOp, 7, 0, 5, 5, 7), r_type(kOp, 0, 0, 5, 5, 6),
         csrw(kMepc, 5), mret()});
  }

  Word csr() {
    return dice_.pick({0x300 + dice_.below(7), 0x340 + dice_.below(5), 0x300 + dice_.below(0x50), kMcountinhibit,
                       kMcycle + dice_.below(14), kMcycle + dice_.below(14), kMcycle + kHighHalf + dice_.below(14),
                       kMcycle + dice_.below(0xA0), 0xF10 + dice_.below(7), 0x7C0 + dice_.below(3), dice_.below(4096)});
  }

  Word address() {
    return dice_.pick({dspm() + dice_.below(128), dspm() + dice_.below(128), dspm() - dice_.below(4),
                       dspm() + config_.dspm_bytes - dice_.below(6), random_register(dice_),
                       random_register(dice_) + dice_.below(4), VP_APMU_BASE - dice_.below(4), dice_.word()});
  }

  void put_snippet() {
    const Word rd = reg();
    const Word base = 8 + dice_.below(8);
    const int offset = dice_.between(-40, 40);
    switch (dice_.below(16)) {
      case 0:
        return put(li(rd, dice_.operand()));
      case 1:
        return put(r_type(kOp, dice_.below(8), dice_.pick({0, 0, 1, 1, 0x20}), rd, reg(), reg()));
      case 2:
        return put(i_type(kOpImm, dice_.below(8), rd, reg(), dice_.word() & dice_.pick({0xFFF, 0x41F, 0x1F})));
      case 3:
      case 4:
        return put({li(base, address() - offset), i_type(0x03, dice_.pick({0, 1, 2, 2, 4, 5}), rd, base, offset)});
      case 5:
        return put({li(base, address() - offset), s_type(0x23, dice_.below(3), base, reg(), offset)});
      case 6:
        return put(branch_by(condition(), reg(), reg(), 2 * dice_.between(dice_.one_in(16) ? -8 : 1, 8)));
      case 7:
        return put(i_type(kSystem, dice_.pick({1, 2, 3, 5, 6, 7}), rd, dice_.one_in(2) ? 0 : reg(), csr()));
      case 8:
        return put(csrr(rd, kMcycle + dice_.below(13)));
      case 9:
        return put_counter_instruction(rd, base);
      case 10:
        return put_rarity(rd, base);
      case 11:
        // Arithmetic, which most compressed instructions are not.
        return halves_.push_back((dice_.word() & 0x1FFC) |
                                 dice_.pick({0x0001, 0x4001, 0x6001, 0x8001, 0x0002, 0x8002}));
      case 12:
        return halves_.push_back((dice_.word() & 0xFFFC) | dice_.below(3));
      case 13:
        return put(Code(jump(2 * dice_.between(2, 6)).words[0] | rd << 7));
      default:
        return halves_.push_back((dice_.word() & 0x0FFC) | 0x8001);
    }
  }

  void put_counter_instruction(Word rd, Word base) {
    const Word part = dice_.below(4);
    const Word index = dice_.below(dice_.one_in(8) ? 40 : kBusyCounters);
    const Word mask = dice_.word() | 0x15;
    put(addi(7, 0, static_cast<int>(part)));
    if (dice_.one_in(3))
      return put({li(base, mask - part), dice_.one_in(4) ? cnt_wfo(rd, base, 7) : cnt_wfp(rd, base, 7)});
    put({li(base, index - part), dice_.one_in(2) ? cnt_rd(rd, base, 7) : cnt_wr(base, reg(), static_cast<int>(part))});
  }

  void put_rarity(Word rd, Word base) {
    constexpr Word kAuipc = 0x17;
    constexpr Word kEcall = 0x73;
    constexpr Word kEbreak = 0x00100073;
    constexpr Word kDret = 0x7B200073;
    constexpr Word kFence = 0x0F;
    constexpr Word kFenceI = 0x100F;
    constexpr Word kTrapWfiInUserMode = 1U << 21;
    switch (dice_.below(8)) {
      case 0:
        return put({Code(base << 7 | kAuipc), i_type(0x67, 0, rd, base, dice_.between(8, 17))});
      case 1:
        return put({li(base, kTrapWfiInUserMode | (dice_.word() & 0x20888)), csrw(kMstatus, base),
                    Code(base << 7 | kAuipc), addi(base, base, 16), csrw(kMepc, base), mret(),
                    Code(dice_.pick({kEcall, wfi().words[0], mret().words[0]}))});
      case 2:
        return put({li(base, VP_ISPM_BASE + config_.ispm_bytes - 2 * dice_.below(4)), jr(base)});
      case 3:
      case 4:
        return put(Code(dice_.pick({kEcall, kEbreak, kDret, kFence, kFenceI, kFenceI | rd << 7, kEcall | rd << 7})));
      default:
        return put(Code((dice_.word() & ~0x7FU & dice_.pick({~0U, 0x43FFFFFF})) |
                        dice_.pick({0x03, 0x07, 0x0F, 0x13, 0x17, 0x23, 0x33, 0x37, kSystem, dice_.below(128) | 3})));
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

  Word loop_value() { return kNow + dice_.below(4); }
  Word loop_operand() { return dice_.one_in(2) ? loop_value() : dice_.pick({0, kDeadline, kStart}); }

  void put_loop() {
    const Word index = dice_.one_in(2) ? VP_NUM_COUNTERS - 1 : dice_.below(kBusyCounters);
    const Code read_time =
        dice_.one_in(6) ? lw(kNow, kTimerPage) : csrr(kNow, dice_.pick({kMcycle, kMcycle, kMinstret}));
    put({li(kMemory, dspm()), li(kCounterPage, counter(index)), li(kTimerPage, VP_APMU_TIMER),
         li(kMask, 1U << index | 1U << dice_.below(kBusyCounters)), li(kIndex, index),
         li(kSetBits, kPending | kOverflow), li(kNow + 1, dice_.operand() - dice_.below(400))});
    if (dice_.one_in(2)) put(csrw(dice_.pick({kMcycle, kMcycle, kMinstret}), kNow + 1));
    put({read_time, addi(kStart, kNow, 0), addi(kDeadline, kNow, dice_.between(20, 600))});
    if (dice_.one_in(2)) halves_.push_back(kCompressedNop);

    const std::size_t head = halves_.size();
    for (unsigned count = dice_.below(4); count > 0; --count) put_loop_work();
    put(read_time);
    const auto back = [&] { return -2 * static_cast<int>(halves_.size() - head); };
    if (dice_.one_in(3)) put(branch_by(condition(), loop_value(), loop_operand(), dice_.one_in(2) ? 8 : 4));
    switch (dice_.below(5)) {
      case 0:
        put(branch_by(dice_.pick({4, 6}), kNow, kDeadline, back()));
        break;
      case 1:
        put(r_type(kOp, 0, 0x20, kNow, kNow, kDeadline));
        put(branch_by(4, kNow, 0, back()));
        break;
      case 2:
        put(r_type(kOp, dice_.pick({2, 3}), 0, kNow, kNow, kDeadline));
        put(branch_by(1, kNow, 0, back()));
        break;
      case 3:
        put({r_type(kOp, 0, 0x20, kNow, kNow, kStart), i_type(kOpImm, 5, kNow, kNow, dice_.between(5, 9))});
        put(branch_by(0, kNow, 0, back()));
        break;
      default:
        put({r_type(kOp, 0, 0x20, kNow, kDeadline, kNow), branch_by(5, 0, kNow, 8)});
        put(jump(back()));
    }
    for (Word value = kNow; value < kDeadline; ++value) put(addi(value, value, 0));
    for (Word csr = kMinstret; csr <= kLastEventCounter; ++csr) put(csrr(5, csr));
  }

  void put_loop_work() {
    const Word rd = loop_value();
    switch (dice_.below(12)) {
      case 0:
        return put(addi(rd, rd, dice_.between(-3, 3)));
      case 1:
      case 2:
        return put(r_type(kOp, dice_.below(8), dice_.pick({0, 0, 1}), rd, loop_operand(), loop_operand()));
      case 3:
        return put(i_type(kOpImm, dice_.below(8), rd, loop_value(), dice_.below(32)));
      case 4:
        return put(csrr(rd, kMcycle + dice_.pick({0, kHighHalf, kHighHalf + 2, 2 + dice_.below(11)})));
      case 5:
        return put(lw(rd, kMemory, dice_.between(0, 8)));
      case 6:
        return put(sw(loop_operand(), kMemory, dice_.between(0, 8)));
      case 7:
        return put(dice_.one_in(2) ? lbu(rd, kTimerPage, dice_.between(0, 8)) : lw(rd, kCounterPage));
      case 8:
        return put(dice_.one_in(2) ? cnt_rd(rd, kIndex) : cnt_wr(kIndex, loop_operand()));
      case 9:
        return put({sw(kSetBits, kCounterPage), cnt_wfo(rd, kMask), cnt_wr(kIndex, 0)});
      default:
        return put({sw(kSetBits, kCounterPage), dice_.one_in(2) ? cnt_wfp(rd, kMask) : cnt_wfo(rd, kMask)});
    }
  }

  Dice& dice_;
  const ApmuConfig& config_;
  std::vector<std::uint16_t> halves_;
};

}  // namespace

std::vector<std::uint16_t> random_instructions(Dice& dice, const ApmuConfig& config) {
  return Writer(dice, config).instructions();
}

std::vector<std::uint16_t> random_loops(Dice& dice, const ApmuConfig& config) { return Writer(dice, config).loops(); }

}  // namespace vp::test
