#pragma once

namespace vp::host {

/// A call fails, and the guest goes on. Only errnos up to ERANGE are used, which are the same in all C libraries.
struct CallError {
  int number;
};

}  // namespace vp::host
