#pragma once

#include <cstdlib>

namespace vp::test {

/// CTest runs the tests of our firmware a second time with VP_TEST_ERRATA set, and then on the C++ twins.
inline bool errata_under_test() { return std::getenv("VP_TEST_ERRATA") != nullptr; }

}  // namespace vp::test
