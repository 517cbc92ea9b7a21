#include "common/data_dir.h"

namespace vp {

std::filesystem::path data_dir() { return VP_DATA_DIR; }

}  // namespace vp
