#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace vp {

/// Such as "0.1.0".
std::string_view version();

/// The running program, with symbolic links resolved.
std::filesystem::path program_file();

/// The folder that holds firmware/ and scenarios/: share/apmu-vp beside the program's own folder, or else the checkout
/// that it was built from. Throws InputError if there is neither.
std::filesystem::path data_dir();

/// False for a program that takes its data from a checkout, where ./vp and scripts/ are at hand.
bool is_installed();

/// For messages: where the user finds a page of the manual, such as "firmware.md".
std::string manual_page(std::string_view name);

/// For messages: what the user of a build without the RTL can do.
std::string how_to_add_rtl();

}  // namespace vp
