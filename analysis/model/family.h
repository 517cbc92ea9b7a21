#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/model.h"

namespace vp::cone {

inline constexpr std::size_t kMaxNesting = 256;
inline constexpr std::size_t kMaxCounters = 256;
inline constexpr std::size_t kMaxGraphEdges = 1'000'000;
/// Of one `incr`. The counts of any path then stay exact in a double.
inline constexpr std::int32_t kMaxIncrement = 1 << 30;

struct Flow;

/// An FDL file: one model for each choice of its features. Plain FDL has no features, and so one model.
struct Family {
  /// The file's path, for messages.
  std::string name;
  /// In the order in which the file first names them.
  std::vector<std::string> counters;
  std::vector<std::string> features;
  std::vector<CounterGroup> groups;
  std::shared_ptr<const Flow> flow;
};

// These throw InputError for a mistake in the file, and for a model beyond the limits.

/// `defines` are the names that m4's `ifdef` finds defined.
Family load_family(const std::filesystem::path& path, const std::vector<std::string>& defines = {});
Family parse_family(std::string_view text, const std::string& name = "model.fdl",
                    const std::vector<std::string>& defines = {});

/// The member with the named features on and all others off.
Model instantiate(const Family& family, const std::vector<std::string>& features = {});

/// The index of a feature, whatever its letter case. Throws InputError if there is none.
std::size_t feature_index(const Family& family, std::string_view name);

/// For each counter: false if it is only a part of a group, which the flow never increments.
std::vector<bool> modelled_counters(const Family& family);

/// Warnings about likely mistakes, each whole and ready for standard error. `model` is the member in use.
std::vector<std::string> lint(const Family& family, const Model& model);

}  // namespace vp::cone
