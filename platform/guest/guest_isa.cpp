#include "platform/guest/guest_isa.h"

#include "common/scan.h"

namespace vp {

bool flags_avoid_fpu(const std::vector<std::string>& flags) {
  bool lacks_doubles = false;
  bool has_other_abi = false;
  for (std::string_view flag : flags) {
    // The names of several letters begin with one of these.
    if (consume(flag, "-march=rv64"))
      lacks_doubles = flag.substr(0, flag.find_first_of("sxz")).find_first_of("dg") == std::string_view::npos;
    if (consume(flag, "-mabi=")) has_other_abi = flag != "lp64d";
  }
  return lacks_doubles || has_other_abi;
}

}  // namespace vp
