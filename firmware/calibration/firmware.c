// Starts the board-style regulator, firmware/board/regulation_pe.c, from the SDK's start-up code.
#include "../board/pe.h"

int main(void) { pe_main(0); }
