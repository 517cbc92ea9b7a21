#ifndef CHECK_H_
#define CHECK_H_

#include <stdlib.h>

// The exit code tells the line.
#define CHECK(holds) ((holds) ? (void)0 : exit(__LINE__))

#endif  // CHECK_H_
