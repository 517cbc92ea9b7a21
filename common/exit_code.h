#pragma once

namespace vp {

enum class ExitCode {
  kOk = 0,
  /// The guest or an expectation failed, or a model was refuted.
  kAnswerIsNo = 1,
  kBadInput = 2,
  /// A hang, the cycle limit or a fault of ours.
  kNoAnswer = 3,
};

}  // namespace vp
