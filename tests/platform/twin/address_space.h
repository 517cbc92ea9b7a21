#pragma once

#include "firmware/sdk/include/vp/regs.h"
#include "platform/guest/image.h"
#include "tests/support/rng.h"

// Where a random stream has what, and the Sv39 views of it. Code and data each lie in one 2 MiB page, so that a view
// is a distance to add to a physical address.

namespace vp::test {

inline constexpr Address kPageBytes = 1 << 12;
inline constexpr Address kMegapageBytes = 1 << 21;
inline constexpr Address kCode = VP_DRAM_BASE;
/// In the middle of its page, since offsets and the stack pointer stray to both sides.
inline constexpr Address kData = kCode + kMegapageBytes * 3 / 2;
inline constexpr unsigned kDataBytes = 1 << 17;
inline constexpr Address kRootTable = kCode + 2 * kMegapageBytes;
/// The last level for the data, which a stream may edit and protect.
inline constexpr Address kDataTable = kRootTable + kPageBytes;
inline constexpr Address kToHost = kCode + 3 * kMegapageBytes;
inline constexpr Address kUncachedCode = VP_SRAM_BASE;
inline constexpr Address kUncachedData = VP_SRAM_BASE + VP_SRAM_SIZE / 2;

/// With devices and the supervisor's DRAM at their physical addresses.
Image::Segment random_page_tables(Rng& rng);
/// Through pages of any size that this mode can execute, read and write.
Address sound_code_view(Rng& rng, bool user);
/// These two go through pages with random flags, or through none.
Address risky_code_view(Rng& rng);
Address risky_data_view(Rng& rng);
/// Of all DRAM.
Address gigapage_view(bool user);

}  // namespace vp::test
