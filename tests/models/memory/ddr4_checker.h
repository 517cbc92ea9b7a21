#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "models/memory/ddr4_controller.h"

// JESD79-4's rules, as distances between pairs of commands. Of the controller it takes only the types.

namespace vp::test {

using DramCommand = Ddr4Controller::Command;

/// The first rule that `later` breaks by following `earlier` so soon; empty if none.
inline std::string broken_between(const DramCommand& earlier, const DramCommand& later, const Ddr4Config& t) {
  using enum DramCommand::Kind;
  const bool all_banks = earlier.kind >= kPrechargeAll || later.kind >= kPrechargeAll;
  const bool bank = all_banks || earlier.bank == later.bank;
  const bool group = earlier.bank % 4 == later.bank % 4;
  const auto pair = [&](DramCommand::Kind first, DramCommand::Kind second) {
    const auto plain = [](DramCommand::Kind kind) { return kind == kPrechargeAll ? kPrecharge : kind; };
    return plain(earlier.kind) == first && plain(later.kind) == second;
  };
  const bool columns = pair(kRead, kRead) || pair(kWrite, kWrite);
  struct Rule {
    const char* name;
    bool applies;
    unsigned cycles;
  };
  for (const Rule& rule :
       {Rule{"one command a cycle", true, 1},
        Rule{"tRCD", bank && (pair(kActivate, kRead) || pair(kActivate, kWrite)), t.rcd},
        Rule{"tRP", bank && (pair(kPrecharge, kActivate) || pair(kPrecharge, kRefresh)), t.rp},
        Rule{"tRAS", bank && pair(kActivate, kPrecharge), t.ras}, Rule{"tRTP", bank && pair(kRead, kPrecharge), t.rtp},
        Rule{"tWR", bank && pair(kWrite, kPrecharge), t.cwl + 4 + t.wr}, Rule{"tCCD_S", columns, t.ccd_s},
        Rule{"tCCD_L", columns && group, t.ccd_l}, Rule{"tRRD_S", pair(kActivate, kActivate), t.rrd_s},
        Rule{"tRRD_L", pair(kActivate, kActivate) && group, t.rrd_l},
        Rule{"tWTR_S", pair(kWrite, kRead), t.cwl + 4 + t.wtr_s},
        Rule{"tWTR_L", pair(kWrite, kRead) && group, t.cwl + 4 + t.wtr_l},
        Rule{"CL", pair(kRead, kWrite), t.cl + 4 + 2 - t.cwl}, Rule{"tRFC", earlier.kind == kRefresh, t.rfc}}) {
    if (rule.applies && later.at < earlier.at + rule.cycles) return rule.name;
  }
  return "";
}

/// The first rule that the commands break; empty if none.
inline std::string broken_rule(const std::vector<DramCommand>& commands, const Ddr4Config& t) {
  constexpr int kClosed = -1;
  std::array<int, 16> rows{};
  rows.fill(kClosed);
  std::vector<Cycle> activates;
  Cycle refreshes = 0;
  for (auto command = commands.begin(); command != commands.end(); ++command) {
    for (auto earlier = command; earlier-- != commands.begin() && command->at < earlier->at + t.rfc + 200;) {
      if (std::string rule = broken_between(*earlier, *command, t); !rule.empty()) return rule;
    }
    if (command->at > (refreshes + 1) * t.refi + 500) return "tREFI";
    int& row = rows.at(command->bank);
    if (command->kind == DramCommand::kActivate) {
      if (std::exchange(row, command->row) != kClosed) return "an activate of an open bank";
      if (activates.size() >= 4 && command->at < activates.end()[-4] + t.faw) return "tFAW";
      activates.push_back(command->at);
    } else if (command->kind == DramCommand::kPrecharge) {
      row = kClosed;
    } else if (command->kind == DramCommand::kPrechargeAll) {
      rows.fill(kClosed);
    } else if (command->kind == DramCommand::kRefresh) {
      if (std::ranges::count(rows, kClosed) != 16) return "a refresh with a bank open";
      ++refreshes;
    } else if (row != static_cast<int>(command->row)) {
      return "an access of a row that is not open";
    } else if (command->data_end != command->at + 4 + (command->kind == DramCommand::kRead ? t.cl : t.cwl)) {
      return command->kind == DramCommand::kRead ? "CL" : "CWL";
    }
  }
  return "";
}

}  // namespace vp::test
