// Follows one random cycle through eight times the data cache.
#include "random.h"

enum { kNodes = 2048 };
static struct Node { _Alignas(64) struct Node* next; } nodes[kNodes];

int main(void) {
  uint32_t state = 1;
  for (int index = 0; index < kNodes; ++index) nodes[index].next = &nodes[index];
  for (int index = kNodes - 1; index > 0; --index) {
    struct Node* other = &nodes[next_random(&state) % index];
    struct Node* next = other->next;
    other->next = nodes[index].next;
    nodes[index].next = next;
  }
  const struct Node* node = nodes;
  for (int step = 0; step < 2 * kNodes; ++step) node = node->next;
  return node != nodes;
}
