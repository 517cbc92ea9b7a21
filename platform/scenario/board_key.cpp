#include "platform/scenario/board_key.h"

#include <array>
#include <string>
#include <string_view>

namespace vp {
namespace {

constexpr std::string_view kPaperBoard = "paper";
constexpr std::array<std::string_view, 2> kBoards = {kPaperBoard, "later"};

struct BoardChoice {
  std::string name{kPaperBoard};
};

// Sums of stages in the lab's cycle trace of an LLC hit. docs/hardware.md has the trace.
Key::Implied later_board_timing() {
  return {
      {"ccu.snoop_cycles", 2 + 5 + 1},  // Decode, snoop round, issue.
      {"ccu.wide_snoop_cycles", 1},
      {"crossbar.request_cycles", 9},
      {"crossbar.response_cycles", 1 + 9},  // The LLC's last cycle, in which it drives the link, and the way back.
      {"ccu.release_cycles", 2},            // What the second beat leaves of 3.
      {"ccu.response_cycles", 2 + 2},       // That release, and the way to the core.
      {"dram.read_cycles", 14},
  };
}

}  // namespace

Key board_key() {
  return {.name = "soc.board",
          .domain = one_of(kBoards),
          .field = field_of(&BoardChoice::name),
          .description = "`later`: the timing keys that are not set take the values of the lab's later board",
          .implies = [](const Value& board, const Origin&) {
            return std::get<std::string>(board) == kPaperBoard ? Key::Implied() : later_board_timing();
          }};
}

}  // namespace vp
