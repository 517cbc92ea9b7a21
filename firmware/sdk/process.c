// What the SDK's headers need in a process of Linux. The platform watches the job's header, which this maps.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vp/apmu_device.h>
#include <vp/host.h>
#include <vp/queue_client.h>

#include "../linux/job.h"
#include "../linux/layout.h"

static volatile struct VpJob* job;

__attribute__((constructor(101))) static void map_job(void) {
  const int earlier_error = errno;
  const int memory = getenv(VP_JOB_VARIABLE) != NULL ? open("/dev/mem", O_RDWR) : -1;
  if (memory >= 0) {
    void* const mapped = mmap(NULL, sizeof *job, PROT_READ | PROT_WRITE, MAP_SHARED, memory, VP_LINUX_JOB);
    if (mapped != MAP_FAILED) job = mapped;
    close(memory);
  }
  errno = earlier_error;
}

__attribute__((destructor(101))) static void show_variables(void) {
  if (job != NULL) job->process_ends = 1;
}

unsigned vp_hart_id(void) { return sched_getcpu(); }

void vp_mark_region(uint32_t inside) {
  if (job == NULL) {
    fputs("only root can mark the measured region, and it needs the variable " VP_JOB_VARIABLE " of /init\n", stderr);
    exit(EXIT_FAILURE);
  }
  job->measure = inside;
}

static int32_t call_driver(unsigned long command, void* argument, const int32_t* result) {
  const int device = open(VP_APMU_DEVICE, O_RDWR | O_CLOEXEC);
  if (device < 0) return VP_ERROR_NO_QUEUE;
  const int error = ioctl(device, command, argument) == 0 ? 0 : errno;
  close(device);
  if (error == 0) return *result;
  return error == EINVAL ? VP_ERROR_MALFORMED : VP_ERROR_NO_QUEUE;
}

int32_t vp_request(uint32_t operation, uint32_t id, uint32_t* words, uint32_t count) {
  if (count > VP_REQUEST_WORDS) return VP_ERROR_MALFORMED;
  struct VpRequest request = {.operation = operation, .id = id, .count = count};
  for (uint32_t index = 0; index < count; ++index) request.words[index] = words[index];
  const int32_t result = call_driver(VP_APMU_REQUEST, &request, &request.result);
  for (uint32_t index = 0; index < count; ++index) words[index] = request.words[index];
  return result;
}

int32_t vp_install(uint32_t id, const uint32_t* image) {
  struct VpApmuComponent component = {
      .image = (uintptr_t)image, .bytes = sizeof(struct VpLoadableHeader) + image[0], .id = id};
  return call_driver(VP_APMU_INSTALL, &component, &component.result);
}
