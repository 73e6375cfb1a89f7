// Region allocator. Memory comes zeroed and is released all at once. Running out of memory ends
// the process, so callers never check.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define PRINTF_LIKE(format_index, first_argument)                                                  \
  __attribute__((format(printf, format_index, first_argument)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// The rest of an arena is arena.c's own.
typedef struct Arena {
  char *next;
  size_t room;
} Arena;

// For the allocators of libraries too.
_Noreturn void out_of_memory(void);
// The status is 2 until this is called, which must be before any thread starts.
void out_of_memory_exits_with(int status);

Arena *arena_new(void) __attribute__((returns_nonnull));
// One that can be deleted early, and otherwise goes with `owner`, towards whose size and limit it
// counts. A part has no parts.
Arena *arena_new_part(Arena *owner) __attribute__((returns_nonnull));
void arena_delete(Arena *arena);

void *arena_take_from_new_block(Arena *arena, size_t size) __attribute__((returns_nonnull));

// Memory that is not zeroed. It is aligned for pointers and 64-bit numbers.
__attribute__((returns_nonnull)) static inline void *arena_take(Arena *arena, size_t size) {
  if (size >= arena->room)
    return arena_take_from_new_block(arena, size);
  char *result = arena->next;
  size = (size + 7) & ~(size_t)7;
  arena->next += size;
  arena->room -= size;
  return result;
}

__attribute__((returns_nonnull)) static inline void *arena_alloc(Arena *arena, size_t count,
                                                                 size_t size) {
  size_t total = 0;
  if (__builtin_mul_overflow(count, size, &total))
    out_of_memory();
  return memset(arena_take(arena, total), 0, total);
}

__attribute__((returns_nonnull)) static inline void *arena_copy(Arena *arena, const void *data,
                                                                size_t size) {
  void *copy = arena_take(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

// Calls `work`, and abandons it at the allocation that would take the arena past `most` bytes. The
// result is then false, and a container that was growing must not be used. Calls do not nest.
bool arena_run_within(Arena *arena, size_t most, void (*work)(void *data), void *data);
// Bytes taken from the system so far.
size_t arena_size(const Arena *arena);

char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
// A pointer to a copy of `value`, which must be an lvalue or a compound literal.
#define ARENA_CLONE(arena, value) arena_copy(arena, &(value), sizeof(value))
