#ifndef VP_TESTS_LITMUS_H_
#define VP_TESTS_LITMUS_H_

#define LITMUS_ROUNDS 20

enum Litmus {
  kMessagePassing,
  kMessagePassingByAtomics,
  kStoreBuffering,
  kStoreBufferingUnfenced,
  kOneLocation,
  kReservation,
  kReservationAgainstStore,
  kSwap,
  kLitmusCount
};

#endif  // VP_TESTS_LITMUS_H_
