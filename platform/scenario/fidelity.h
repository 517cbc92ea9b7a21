#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/scenario/scenario.h"

// The keys that choose each block's form, and the rules between them.

namespace vp {

inline constexpr std::string_view kMixedFidelity = "mixed";
/// Of results that vp decode wrote.
inline constexpr std::string_view kBoardFidelity = "board";
/// The key for all blocks that have no value of their own.
inline constexpr std::string_view kFidelityKey = "fidelity";

std::vector<Key> fidelity_keys();
/// True for `fidelity` and for a block's own key.
bool chooses_fidelity(const Key& key);
/// What `--fidelity TEXT` stands for.
Setting fidelity_option(Fidelity fidelity, std::string_view text);
void set_every_block(RunConfig& config, Fidelity fidelity);

/// "rtl" or "fast" if all blocks have that form, and else kMixedFidelity.
std::string_view fidelity_of(const RunConfig& config);
/// The blocks of this form, by their keys' first part: "core0", "apmu".
std::vector<std::string> blocks_of(RunConfig config, Fidelity fidelity);

/// Throws InputError if the setting gives a core a size that its form in this run cannot have.
void check_tile_size(const Setting& setting, const std::string& run, const RunConfig& config);
/// Throws InputError if the setting asks for RTL. For a build that has none.
void refuse_rtl(const Setting& setting);

}  // namespace vp
