#pragma once

namespace vp::test {

#ifdef VP_TESTS_WITHOUT_RTL
inline constexpr bool kHasRtl = false;
#else
inline constexpr bool kHasRtl = true;
#endif

}  // namespace vp::test
