#include "base/arena.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

// Under AddressSanitizer every allocation gets its own block, so that an overrun is seen.
#if defined(__SANITIZE_ADDRESS__) || defined(EXECVET_FUZZING)
enum { SMALLEST_BLOCK = 0 };
#else
enum { SMALLEST_BLOCK = 8 * 1024 };
#endif
// Page faults are most of what a large arena costs, so it grows by huge pages, and those are kept
// for the next arena.
enum { LARGEST_SMALL_BLOCK = 128 * 1024, HUGE_BLOCK = 2 * 1024 * 1024, MOST_SPARE_BLOCKS = 16 };

typedef struct Block {
  struct Block *previous;
  bool is_huge;
  alignas(max_align_t) char bytes[];
} Block;

typedef struct Region {
  Arena free;
  Block *blocks;
  size_t size;
  struct Region *owner;
  struct Region *parts; // the latest first
  struct Region *next_part;
  size_t size_of_parts;
  size_t most; // while `escape` is set
  jmp_buf *escape;
} Region;

// Whoever finds the lock taken does without them, so a child of fork() never waits for it.
static struct {
  pthread_mutex_t lock;
  size_t count;
  Block *blocks[MOST_SPARE_BLOCKS];
} spare = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int failure_status = 2;

void out_of_memory_exits_with(int status) {
  failure_status = status;
}

_Noreturn void out_of_memory(void) {
  fputs("execvet: out of memory\n", stderr);
  _Exit(failure_status);
}

Arena *arena_new(void) {
  Region *region = calloc(1, sizeof *region);
  if (!region)
    out_of_memory();
  return &region->free;
}

Arena *arena_new_part(Arena *owner) {
  Region *whole = (Region *)owner;
  Region *part = (Region *)arena_new();
  part->owner = whole;
  part->next_part = whole->parts;
  whole->parts = part;
  return &part->free;
}

static Block *take_huge_block(void) {
  Block *block = NULL;
  if (pthread_mutex_trylock(&spare.lock) == 0) {
    block = spare.count ? spare.blocks[--spare.count] : NULL;
    pthread_mutex_unlock(&spare.lock);
  }
  if (block)
    return block;
  char *twice =
      mmap(NULL, (size_t)2 * HUGE_BLOCK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (twice == MAP_FAILED)
    return NULL;
  size_t before = -(uintptr_t)twice % HUGE_BLOCK;
  if (before)
    munmap(twice, before);
  munmap(twice + before + HUGE_BLOCK, HUGE_BLOCK - before);
#ifdef MADV_HUGEPAGE
  madvise(twice + before, HUGE_BLOCK, MADV_HUGEPAGE);
#endif
  return (void *)(twice + before);
}

static void give_back_huge_block(Block *block) {
  bool is_kept = false;
  if (pthread_mutex_trylock(&spare.lock) == 0) {
    is_kept = spare.count < MOST_SPARE_BLOCKS;
    if (is_kept)
      spare.blocks[spare.count++] = block;
    pthread_mutex_unlock(&spare.lock);
  }
  if (!is_kept)
    munmap(block, HUGE_BLOCK);
}

void arena_delete(Arena *arena) {
  Region *region = (Region *)arena;
  if (!region)
    return;
  for (Region *part = region->parts, *next = NULL; part; part = next) {
    next = part->next_part;
    arena_delete(&part->free);
  }
  if (region->owner) {
    Region **link = &region->owner->parts;
    while (*link != region)
      link = &(*link)->next_part;
    *link = region->next_part;
    region->owner->size_of_parts -= region->size;
  }
  for (Block *block = region->blocks, *previous = NULL; block; block = previous) {
    previous = block->previous;
    if (block->is_huge)
      give_back_huge_block(block);
    else
      free(block);
  }
  free(region);
}

static char *add_block(Region *region, size_t size, bool is_huge) {
  Region *whole = region->owner ? region->owner : region;
  if (whole->escape && arena_size(&whole->free) + size > whole->most)
    longjmp(*whole->escape, 1);
  Block *block = is_huge ? take_huge_block() : malloc(sizeof *block + size);
  if (!block)
    out_of_memory();
  block->previous = region->blocks;
  block->is_huge = is_huge;
  region->blocks = block;
  region->size += size;
  whole->size_of_parts += region->owner ? size : 0;
  return block->bytes;
}

void *arena_take_from_new_block(Arena *arena, size_t size) {
  Region *region = (Region *)arena;
  if (size > SIZE_MAX / 2)
    out_of_memory();
  bool is_huge = SMALLEST_BLOCK > 0 && region->size >= HUGE_BLOCK / 2;
  size_t room = is_huge ? HUGE_BLOCK - sizeof(Block) : SMALLEST_BLOCK;
  while (room && room < region->size && room < LARGEST_SMALL_BLOCK)
    room *= 2;
  if (size >= room / 4)
    return add_block(region, size, false);
  char *result = add_block(region, room, is_huge);
  size = (size + 7) & ~(size_t)7;
  *arena = (Arena){result + size, room - size};
  return result;
}

bool arena_run_within(Arena *arena, size_t most, void (*work)(void *data), void *data) {
  Region *region = (Region *)arena;
  jmp_buf escape;
  if (setjmp(escape)) {
    region->escape = NULL;
    return false;
  }
  region->most = most;
  region->escape = &escape;
  work(data);
  region->escape = NULL;
  return true;
}

size_t arena_size(const Arena *arena) {
  const Region *region = (const Region *)arena;
  return region->size + region->size_of_parts;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  char small[256];
  int length = vsnprintf(small, sizeof small, format, arguments);
  if (length < 0)
    out_of_memory();
  char *text = arena_take(arena, (size_t)length + 1);
  if ((size_t)length < sizeof small)
    memcpy(text, small, (size_t)length + 1);
  else
    vsnprintf(text, (size_t)length + 1, format, again);
  va_end(again);
  return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}
