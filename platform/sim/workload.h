#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace vp {

struct RunConfig;

/// What one of a guest's arrays holds, or begins with.
struct GuestArray {
  std::string symbol;
  std::vector<std::uint32_t> words;
  /// For an input: each pair of words is an offset into the array, and the guest gets it as a pointer.
  bool holds_pointers = false;
};

/// For a program with the parameter `accesses`. With 0 it keeps its own number.
inline std::vector<GuestArray> accesses_input(std::uint32_t accesses) {
  if (accesses == 0) return {};
  return {{"vp_param_accesses", {accesses}}};
}

/// How to build, feed and check a program.
struct Recipe {
  /// From the data folder, unless they are absolute.
  std::vector<std::filesystem::path> sources;
  std::vector<std::string> flags{};
  std::vector<GuestArray> inputs{};
  /// What it must have left in memory when it ends the run. That may take seconds, so it waits until a run needs it.
  std::function<std::vector<GuestArray>()> compute_outputs{};
  bool has_floats = false;
  /// It uses machine mode or physical addresses, so it cannot be a process.
  bool needs_bare_metal = false;
};

/// A program that `coreN.program` can name.
struct Workload {
  std::string name;
  /// May throw InputError.
  std::function<Recipe(const RunConfig&, unsigned core)> recipe;
  /// Without `coreN.accesses` it never ends, and the other programs wait for its warm-up.
  bool is_endless = false;
  /// It ends in machine mode, from where it can start again.
  bool can_repeat = true;
};

}  // namespace vp
