// Threads with stacks that are deep enough for the readers, which recurse.
#pragma once

#include <stddef.h>

typedef struct {
  size_t count;
  size_t jobs; // at most this many threads; zero for one on each processor
  void (*work)(size_t index, void *data);
  void *data;
} Pool;

// Calls `work` once for each index below `count`, and waits. Returns 0, or an errno value if the
// work cannot be started.
int pool_run(const Pool *pool);
