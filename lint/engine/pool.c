#include "lint/engine/pool.h"

#include "lint/model/limits.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

// The sanitizers do not follow a change of stack.
#if defined(__GLIBC__) && !defined(EXECVET_SANITIZED)
#include <ucontext.h>
#define CALLER_HELPS 1
#else
#define CALLER_HELPS 0
#endif

enum {
  MOST_THREADS = 64,
  STACK_MEBIBYTES = 64,
  GUARD_BYTES = 64 * 1024,
  // The stack, the heap that the C library sets aside for a thread, and the largest analysis.
  THREAD_MEBIBYTES = STACK_MEBIBYTES + 192 + LIMIT_ANALYSIS_MEBIBYTES,
};

typedef struct {
  const Pool *pool;
  atomic_size_t next;
} Queue;

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static size_t thread_count(const Pool *pool) {
  long processors = pool->count > 1 ? sysconf(_SC_NPROCESSORS_ONLN) : 1;
  size_t count = pool->jobs ? pool->jobs : processors > 0 ? (size_t)processors : 1;
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    count = smaller(count, (size_t)(limit.rlim_cur >> 20) / THREAD_MEBIBYTES);
  return smaller(smaller(count ? count : 1, MOST_THREADS), pool->count);
}

static void *drain(void *data) {
  Queue *queue = data;
  for (size_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->pool->count;)
    queue->pool->work(index, queue->pool->data);
  return NULL;
}

#if CALLER_HELPS
static _Thread_local Queue *own_queue; // makecontext passes only numbers

static void drain_own_queue(void) {
  drain(own_queue);
}

// Starting a thread and waiting for it takes a twelfth of a short run, so the calling thread is one
// of the pool, on a stack like theirs. False if there is none to be had.
static bool drain_here(Queue *queue) {
  size_t size = (size_t)STACK_MEBIBYTES << 20;
  char *stack = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED)
    return false;
  ucontext_t caller;
  ucontext_t worker;
  bool is_ready = mprotect(stack, GUARD_BYTES, PROT_NONE) == 0 && getcontext(&worker) == 0;
  if (is_ready) {
    worker.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    worker.uc_link = &caller;
    own_queue = queue;
    makecontext(&worker, drain_own_queue, 0);
    swapcontext(&caller, &worker);
    own_queue = NULL;
  }
  munmap(stack, size);
  return atomic_load(&queue->next) >= queue->pool->count;
}
#else
static bool drain_here(Queue *queue) {
  return !queue->pool->count;
}
#endif

int pool_run(const Pool *pool) {
  pthread_attr_t attributes;
  int error = pthread_attr_init(&attributes);
  if (error)
    return error;
  error = pthread_attr_setstacksize(&attributes, (size_t)STACK_MEBIBYTES << 20);
  Queue queue = {.pool = pool};
  pthread_t threads[MOST_THREADS];
  size_t started = 0;
  for (size_t wanted = thread_count(pool); !error && started + CALLER_HELPS < wanted;
       started += !error)
    error = pthread_create(&threads[started], &attributes, drain, &queue);
  pthread_attr_destroy(&attributes);
  bool is_done = drain_here(&queue);
  for (size_t i = 0; i < started; i++)
    pthread_join(threads[i], NULL);
  return started || is_done ? 0 : error ? error : ENOMEM;
}
