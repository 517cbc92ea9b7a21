// What a plug-in for an earlier version looks like.

#include <cstdlib>

extern "C" [[gnu::visibility("default")]] const char vp_plugin_version[] = "0.0.1";
extern "C" [[gnu::visibility("default")]] void vp_plugin() { std::abort(); }
