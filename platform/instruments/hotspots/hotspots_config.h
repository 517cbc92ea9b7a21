#pragma once

namespace vp {

struct HotspotsConfig {
  bool enabled = false;
};

}  // namespace vp
