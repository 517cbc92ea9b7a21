// Connects picolibc's standard streams to the UART, and gives abort() and assert() a way out.
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <vp/mmio.h>

static int put_character(char character, FILE* stream) {
  (void)stream;
  while ((*vp_reg32(VP_UART_BASE + VP_UART_LSR) & VP_UART_LSR_MAY_SEND) == 0) {
  }
  *vp_reg32(VP_UART_BASE + VP_UART_DATA) = (unsigned char)character;
  return (unsigned char)character;
}

// Only in a run that has console input. In any other, standard input is empty.
#ifdef VP_CONSOLE_INPUT
#define CONTROL_D 4

static int get_character(FILE* stream) {
  (void)stream;
  while ((*vp_reg32(VP_UART_BASE + VP_UART_LSR) & VP_UART_LSR_RECEIVED) == 0) {
  }
  const unsigned char character = (unsigned char)*vp_reg32(VP_UART_BASE + VP_UART_DATA);
  return character == CONTROL_D ? _FDEV_EOF : character;
}

static FILE console = FDEV_SETUP_STREAM(put_character, get_character, NULL, _FDEV_SETUP_RW);
#else
static FILE console = FDEV_SETUP_STREAM(put_character, NULL, NULL, _FDEV_SETUP_WRITE);
#endif

// Link-time optimisation does not see that the C library needs them.
__attribute__((used)) FILE* const stdin = &console;
__attribute__((used)) FILE* const stdout = &console;
__attribute__((used)) FILE* const stderr = &console;

pid_t getpid(void) { return 1; }

int kill(pid_t process, int signal_number) {
  (void)process;
  _exit(128 + signal_number);
}
