#include "platform/instruments/profile/instruction.h"

namespace vp {
namespace {

using Kind = Instruction::Kind;

constexpr std::uint32_t field(std::uint32_t word, unsigned high, unsigned low, unsigned place = 0) {
  return (word >> low & ((1U << (high - low + 1)) - 1)) << place;
}

constexpr std::int64_t with_sign(std::uint32_t value, unsigned bits) {
  return static_cast<std::int32_t>(value << (32 - bits)) >> (32 - bits);
}

Instruction decode_compressed(std::uint32_t w) {
  const unsigned rd = field(w, 11, 7);
  const unsigned short_rd = 8 + field(w, 4, 2);
  // The quadrant, then funct3.
  switch (field(w, 1, 0, 3) | field(w, 15, 13)) {
    case 0b00'010:
      return {Kind::kLoadWord, 2, short_rd};
    case 0b00'011:
      return {Kind::kLoadDouble, 2, short_rd};
    case 0b10'011:
      return {Kind::kLoadDouble, 2, rd};
    case 0b01'101:
      return {Kind::kJal, 2, 0, 0,
              with_sign(field(w, 12, 12, 11) | field(w, 11, 11, 4) | field(w, 10, 9, 8) | field(w, 8, 8, 10) |
                            field(w, 7, 7, 6) | field(w, 6, 6, 7) | field(w, 5, 3, 1) | field(w, 2, 2, 5),
                        12)};
    case 0b01'110:
    case 0b01'111:
      return {Kind::kBranch, 2, 0, 0,
              with_sign(
                  field(w, 12, 12, 8) | field(w, 11, 10, 3) | field(w, 6, 5, 6) | field(w, 4, 3, 1) | field(w, 2, 2, 5),
                  9)};
    case 0b10'100:
      if (field(w, 6, 2) != 0) return {field(w, 12, 12) != 0 ? Kind::kAdd : Kind::kOther, 2, rd};
      return rd == 0 ? Instruction{Kind::kOther, 2} : Instruction{Kind::kJalr, 2, field(w, 12, 12), rd};
    default:
      return {Kind::kOther, 2};
  }
}

}  // namespace

Instruction decode_instruction(std::uint32_t word) {
  if (field(word, 1, 0) != 3) return decode_compressed(word);
  constexpr std::uint32_t kMret = 0x30200073;
  constexpr std::uint32_t kSret = 0x10200073;
  if (word == kMret || word == kSret) return {Kind::kTrapReturn};

  const unsigned rd = field(word, 11, 7);
  const unsigned funct3 = field(word, 14, 12);
  switch (field(word, 6, 0)) {
    case 0x63:
      return {
          Kind::kBranch, 4, 0, 0,
          with_sign(field(word, 31, 31, 12) | field(word, 30, 25, 5) | field(word, 11, 8, 1) | field(word, 7, 7, 11),
                    13)};
    case 0x6F:
      return {Kind::kJal, 4, rd, 0,
              with_sign(
                  field(word, 31, 31, 20) | field(word, 30, 21, 1) | field(word, 20, 20, 11) | field(word, 19, 12, 12),
                  21)};
    case 0x67:
      return {Kind::kJalr, 4, rd, field(word, 19, 15), with_sign(field(word, 31, 20), 12)};
    case 0x17:
      return {Kind::kAuipc, 4, rd, 0, with_sign(field(word, 31, 12, 12), 32)};
    case 0x33:
      return {funct3 == 0 && field(word, 31, 25) == 0 ? Kind::kAdd : Kind::kOther, 4, rd};
    case 0x03:
      return {funct3 == 3 ? Kind::kLoadDouble : Kind::kLoadWord, 4, rd};
    default:
      return {};
  }
}

}  // namespace vp
