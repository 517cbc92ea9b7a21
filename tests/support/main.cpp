#include <gmock/gmock.h>

#include <cstdlib>
#include <systemc>

int sc_main(int /*argc*/, char** /*argv*/) { return 0; }  // The SystemC library refers to it.

int main(int argc, char** argv) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
  setenv("VP_CACHE_DIR", VP_TEST_CACHE_DIR, 1);
  setenv("VP_ASSERTIONS", "1", 0);
  setenv("RC_PARAMS", "seed=1", 0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
