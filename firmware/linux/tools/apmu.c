// The APMU from the shell, through /dev/apmu.
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <vp/apmu_device.h>

#define EXIT_USAGE 2

static int device;

static _Noreturn void fail(const char* what, const char* why) {
  fprintf(stderr, "apmu: %s: %s\n", what, why);
  exit(EXIT_FAILURE);
}

static uint32_t number(const char* text) {
  char* end = NULL;
  const unsigned long value = strtoul(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
  if (!isdigit((unsigned char)*text) || *end != '\0' || value > UINT32_MAX)
    fail(text, "this is no number of 32 bits, such as 25 or 0x19");
  return value;
}

// `valid` says what the driver takes, for when it refuses an argument.
static void call(unsigned long command, void* argument, const char* what, const char* valid) {
  if (ioctl(device, command, argument) == 0) return;
  if (errno == EINVAL) fail(what, valid);
  if (errno == EBUSY) fail(what, command == VP_APMU_START ? "that has been done" : "the firmware owns this counter");
  if (errno == ENOEXEC) fail(what, "the run has no firmware; set pe.firmware");
  fail(what, errno == ETIMEDOUT ? "the PE does not answer" : strerror(errno));
}

static void check_answer(int32_t result, const char* what) {
  static const char* const refusals[] = {
      [-VP_ERROR_MALFORMED] = "the ID is 0, or the component does not take these words",
      [-VP_ERROR_NO_ROOM] = "the PE has no room for it; remove a component, or raise apmu.ispm_bytes",
      [-VP_ERROR_COUNTER_OWNED] = "one of its counters has another owner",
      [-VP_ERROR_ID_IN_USE] = "another component has this ID",
      [-VP_ERROR_NO_SUCH_COMPONENT] = "no component has this ID",
      [-VP_ERROR_NO_QUEUE] = "the firmware has no queue; add \"queue\" to pe.components",
  };
  if (result >= 0) return;
  if (result >= VP_ERROR_NO_QUEUE) fail(what, refusals[-result]);
  fprintf(stderr, "apmu: %s: the component answers %d\n", what, result);
  exit(EXIT_FAILURE);
}

static struct VpApmuCounter get_counter(uint32_t index) {
  struct VpApmuCounter counter = {.counter = index};
  call(VP_APMU_GET_COUNTER, &counter, "read", "the counters are 0 to 31");
  counter.value &= VP_COUNTER_VALUE_MASK;
  return counter;
}

static void list_counters(char** words) {
  (void)words;
  puts("counter       value  event_sel  event_info");
  for (uint32_t index = 0; index < VP_NUM_COUNTERS; ++index) {
    const struct VpApmuCounter counter = get_counter(index);
    if (counter.event_sel != 0)
      printf("%7u  %10u  %#9x  %#10x\n", index, counter.value, counter.event_sel, counter.event_info);
  }
}

static void read_counter(char** words) { printf("%u\n", get_counter(number(words[0])).value); }

static void set_counter(char** words) {
  struct VpApmuCounter counter = {
      .counter = number(words[0]), .event_sel = number(words[1]), .event_info = words[2] ? number(words[2]) : 0};
  call(VP_APMU_SET_COUNTER, &counter, "count", "the counters are 0 to 31");
}

static void set_slot(char** words) {
  struct VpApmuSlot slot = {.core = number(words[0]), .slot = number(words[1]), .code = number(words[2])};
  call(VP_APMU_SET_SLOT, &slot, "event", "each of the SoC's cores has the slots 0 to 3, and the codes go up to 31");
}

static void list_cores(char** words) {
  (void)words;
  puts("core    ways       halts  state");
  for (struct VpApmuCore core = {0}; ioctl(device, VP_APMU_GET_CORE, &core) == 0; ++core.core) {
    const char* const state = core.is_halted ? "halted" : "running";
    printf("%4u  0x%04x  %10u  %s\n", core.core, core.ways, core.halts, core.has_halt_channel ? state : "no channel");
  }
}

static void set_ways(char** words) {
  for (uint32_t index = 0; words[index] != NULL; ++index) {
    struct VpApmuCore core = {.core = index, .ways = number(words[index])};
    call(VP_APMU_SET_WAYS, &core, "ways", "give at most a mask for each core, each with some of the LLC's ways");
  }
}

static void install(char** words) {
  static char image[VP_ISPM_MAX_SIZE + 1];
  const int file = open(words[1], O_RDONLY);
  const ssize_t bytes = file >= 0 ? read(file, image, sizeof image) : -1;
  if (bytes < 0) fail(words[1], strerror(errno));
  struct VpApmuComponent component = {.image = (uintptr_t)image, .bytes = bytes, .id = number(words[0])};
  call(VP_APMU_INSTALL, &component, words[1], "this is no component; name its source in linux.components");
  check_answer(component.result, words[1]);
}

static struct VpRequest ask(uint32_t operation, const char* what, char** words) {
  struct VpRequest request = {.operation = operation, .id = number(*words)};
  while (*++words != NULL) request.words[request.count++] = number(*words);
  call(VP_APMU_REQUEST, &request, what, "the request is malformed");
  check_answer(request.result, what);
  return request;
}

static void configure(char** words) {
  const struct VpRequest reply = ask(VP_REQUEST_CONFIGURE, "configure", words);
  printf("%d:", reply.result);
  for (uint32_t index = 0; index < reply.count; ++index) printf(" %u", reply.words[index]);
  putchar('\n');
}

static void remove_component(char** words) { ask(VP_REQUEST_REMOVE, "remove", words); }

static void start(char** words) {
  struct VpApmuFirmware firmware = {number(words[0]), number(words[1]), number(words[2])};
  call(VP_APMU_START, &firmware, "start", "the cores are a mask of 8 bits, and the queue is 0 or in the DSPM");
}

static const struct Command {
  const char* name;
  const char* arguments;
  int fewest;
  int most;
  void (*run)(char** words);
  const char* about;
} commands[] = {
    {"counters", "", 0, 0, list_counters, "List the counters that select an event"},
    {"count", "COUNTER SEL [INFO]", 2, 3, set_counter, "Count from 0, with this Event Sel and Event Info"},
    {"read", "COUNTER", 1, 1, read_counter, "Print a counter's value"},
    {"event", "CORE SLOT CODE", 3, 3, set_slot, "Put an event into a slot of a core's EVU"},
    {"cores", "", 0, 0, list_cores, "List each core's LLC ways and halts"},
    {"ways", "MASK...", 1, VP_MAX_CORES, set_ways, "Set the LLC ways of core 0, core 1 and so on"},
    {"install", "ID FILE", 2, 2, install, "Install a component on the PE"},
    {"configure", "ID [WORD]...", 1, 1 + VP_REQUEST_WORDS, configure, "Send it up to 12 words, and print its reply"},
    {"remove", "ID", 1, 1, remove_component, "Stop it, and free what it has"},
    {"start", "CORES COUNTERS QUEUE", 3, 3, start, "Answer halts, and release the PE; each run does this itself"},
};
static const struct Command* const commands_end = commands + sizeof commands / sizeof commands[0];

static int usage(bool was_asked) {
  FILE* const out = was_asked ? stdout : stderr;
  fputs("usage: apmu COMMAND\n", out);
  for (const struct Command* command = commands; command != commands_end; ++command)
    fprintf(out, "  %-9s %-20s  %s\n", command->name, command->arguments, command->about);
  return was_asked ? EXIT_SUCCESS : EXIT_USAGE;
}

int main(int count, char** words) {
  if (count < 2) return usage(false);
  const struct Command* command = commands;
  while (command != commands_end && strcmp(command->name, words[1]) != 0) ++command;
  if (command == commands_end) return usage(strcmp(words[1], "--help") == 0);
  if (count - 2 < command->fewest || count - 2 > command->most) {
    fprintf(stderr, "usage: apmu %s %s\n", command->name, command->arguments);
    return EXIT_USAGE;
  }
  device = open(VP_APMU_DEVICE, O_RDWR);
  if (device < 0 && errno == ENOENT) fail(VP_APMU_DEVICE, "the kernel lacks the driver, or the tree its nodes");
  if (device < 0) fail(VP_APMU_DEVICE, errno == EPERM || errno == EACCES ? "only root may use it" : strerror(errno));
  command->run(words + 2);
  return EXIT_SUCCESS;
}
