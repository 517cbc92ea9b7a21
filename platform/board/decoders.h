#pragma once

#include <filesystem>
#include <map>

#include "platform/board/board_run.h"
#include "platform/board/dump.h"

// From the sections of a dump to a run's files in `folder`, and to its results.

namespace vp::board {

/// The dumps of one run, by the pass of the profile. The first gives all the other figures.
using Passes = std::map<unsigned, Dump>;

/// All of the below, and the header.
BoardRun decode_run(const std::string& name, const Passes& passes, const std::filesystem::path& folder);

/// regulator.csv and counters.csv.
void decode_tape(const Dump& dump, const std::filesystem::path& folder, BoardRun& run);
/// A file for each record. Returns the lines of text.
std::string decode_log(const Dump& dump, const std::filesystem::path& folder, BoardRun& run);
/// functions.csv and calls.csv.
void decode_profile(const Passes& passes, const std::filesystem::path& folder, BoardRun& run);

}  // namespace vp::board
