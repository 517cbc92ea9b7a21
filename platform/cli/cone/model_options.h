#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "analysis/model/family.h"
#include "common/command_line.h"
#include "platform/experiment/validate/cone_inputs.h"

namespace vp::cone {

/// The names in the values of a repeated option, each of which may be a list with commas.
std::vector<std::string> names_in(const std::vector<std::string>& lists);

/// MODEL, -D and --feature.
struct ModelOptions {
  std::string model;
  std::vector<std::string> defines;
  /// Each may be a list with commas.
  std::vector<std::string> features;

  /// MODEL and -D. Call it before declaring other arguments by position.
  void declare(CommandLine& line);
  void declare_features(CommandLine& line);

  Family load() const;
  /// The member that --feature chose. Lint's warnings go to `err`.
  Model choose(const Family& family, std::ostream& err) const;
};

}  // namespace vp::cone
