#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Folders of entries that only save time, so no failure here is an error. Any number of processes and hosts may share
// one with no lock, since an entry appears by a rename.

namespace vp {

/// The folder `part` of $VP_CACHE_DIR, or else of ~/.cache/apmu-vp. Empty if there is no place for it.
std::filesystem::path cache_dir(const char* part);

/// Its bytes, or none if it is absent. This counts as a use.
std::string use_entry(const std::filesystem::path& entry);
bool put_entry(const std::filesystem::path& entry, std::string_view bytes);
/// Drops the entries that match the shell pattern and that nobody has used for a month. It looks at most once a day.
void prune_entries(const std::filesystem::path& folder, const char* pattern);

}  // namespace vp
