#pragma once

#include <filesystem>
#include <string>

#include "platform/instruments/snapshot/snapshot.h"

namespace vp::snapshot {

/// These two are for the parent, and throw InputError. `text` is a cycle or a symbol.
SavePoint find_save_point(const RunPlan& plan, const std::string& text);
void check_can_be_saved(const RunPlan& plan);

/// In place of simulate(): ends the run at `point`, and writes its state to `file`. The result has finished if that was
/// done, and then has only its cycles. Throws InputError if something cannot be saved there.
RunResult simulate_and_save(const PreparedRun& run, const SavePoint& point, const std::filesystem::path& file,
                            const std::filesystem::path& folder, const RunListener& listener);

}  // namespace vp::snapshot
