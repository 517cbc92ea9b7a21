// Numbers go round a ring of harts, through queues without locks.
#include <stdatomic.h>
#include <vp/host.h>
#include <vp/regs.h>

enum { kSlots = 8, kItems = 400 };
static struct Queue {
  atomic_uint written, read;
  unsigned slots[kSlots];
} queues[VP_NUM_CORES];

static void push(struct Queue* queue, unsigned item) {
  const unsigned written = queue->written;
  while (written - queue->read == kSlots) {
  }
  queue->slots[written % kSlots] = item;
  queue->written = written + 1;
}

static unsigned pop(struct Queue* queue) {
  const unsigned read = queue->read;
  while (queue->written == read) {
  }
  const unsigned item = queue->slots[read % kSlots];
  queue->read = read + 1;
  return item;
}

int main(void) {
  const unsigned hart = vp_hart_id();
  struct Queue* next = &queues[(hart + 1) % VP_NUM_CORES];
  int wrong = 0;
  for (unsigned item = 0; item < kItems; ++item) {
    push(next, hart == 0 ? item : pop(&queues[hart]) + 1);
    if (hart == 0 && item >= kSlots) wrong |= pop(&queues[0]) != item - kSlots + VP_NUM_CORES - 1;
  }
  return wrong;
}
