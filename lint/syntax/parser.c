#include "lint/syntax/parser.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

// A grammar can scan to the end of the text for each token, so it gets the text in chunks, and
// asking for one counts as progress.
enum { CHUNK_BYTES = 16 * 1024, STEPS_BETWEEN_LOOKS = 32, SHORT_TEXT = 1024 };

typedef struct {
  Lint *lint;
  Str text;
  Span span;
  double last_look;
  unsigned steps;
} Parse;

// tree-sitter makes and frees very many small things. They come from an arena that goes with the
// last tree, and a freed one is kept for the next of its size.
enum { SIZE_CLASSES = 96, FINE_CLASSES = 64, FINE_STEP = 8 };

typedef struct Allocation {
  union {
    size_t class;
    struct Allocation *next_free;
  };
} Allocation;

typedef struct {
  Arena *arena;
  Allocation *free[SIZE_CLASSES];
  unsigned trees;
} ParserMemory;

static _Thread_local ParserMemory *memory;

static size_t class_size(size_t class) {
  return class <= FINE_CLASSES ? class * FINE_STEP
                               : (size_t)FINE_CLASSES * FINE_STEP << (class - FINE_CLASSES);
}

static void *parser_malloc(size_t size) {
  size_t class = (size + FINE_STEP - 1) / FINE_STEP;
  if (class > FINE_CLASSES)
    for (class = FINE_CLASSES; class_size(class) < size;)
      if (++class == SIZE_CLASSES)
        out_of_memory();
  Allocation *allocation = memory->free[class];
  if (allocation)
    memory->free[class] = allocation->next_free;
  else
    allocation = arena_take(memory->arena, sizeof *allocation + class_size(class));
  allocation->class = class;
  return allocation + 1;
}

static void *parser_calloc(size_t count, size_t size) {
  return memset(parser_malloc(count * size), 0, count * size);
}

static void parser_free(void *bytes) {
  if (!bytes)
    return;
  Allocation *allocation = (Allocation *)bytes - 1;
  size_t class = allocation->class;
  allocation->next_free = memory->free[class];
  memory->free[class] = allocation;
}

static void *parser_realloc(void *bytes, size_t size) {
  size_t before = bytes ? class_size(((Allocation *)bytes)[-1].class) : 0;
  if (bytes && size <= before)
    return bytes;
  void *grown = parser_malloc(size);
  if (bytes)
    memcpy(grown, bytes, before);
  parser_free(bytes);
  return grown;
}

static void set_allocator(void) {
  ts_set_allocator(parser_malloc, parser_calloc, parser_realloc, parser_free);
}

static double processor_seconds(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Asking for the time is a system call, so a short text's first steps are not timed.
static bool must_stop(Parse *parse) {
  Lint *lint = parse->lint;
  if (++parse->steps % STEPS_BETWEEN_LOOKS == 0) {
    double now = processor_seconds();
    lint->parse_time += parse->last_look > 0 ? now - parse->last_look : 0;
    parse->last_look = now;
  }
  if (lint->parse_time >= LIMIT_PARSE_SECONDS)
    lint_exhaust(lint, parse->span, "%d seconds for parsing the scripts of one file",
                 LIMIT_PARSE_SECONDS);
  return !lint_can_go_on(lint, parse->span);
}

static bool on_progress(TSParseState *state) {
  return must_stop(state->payload);
}

static const char *read_chunk(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  (void)point;
  Parse *parse = payload;
  Str chunk = str_slice(parse->text, offset, must_stop(parse) ? offset : offset + CHUNK_BYTES);
  *length = (uint32_t)chunk.len;
  return chunk.data;
}

TSTree *bounded_parse(Lint *lint, const TSLanguage *language, Str text, Span span) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, set_allocator);
  if (!lint->parser_memory) {
    Arena *arena = lint->parser_memory = arena_new_part(lint->arena);
    memory = ARENA_NEW(arena, ParserMemory);
    memory->arena = arena;
  }
  memory->trees++;
  Parse parse = {lint, text, span, text.len > SHORT_TEXT ? processor_seconds() : 0, 0};
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  TSTree *tree = ts_parser_parse_with_options(
      parser, NULL,
      (TSInput){.payload = &parse, .read = read_chunk, .encoding = TSInputEncodingUTF8},
      (TSParseOptions){.payload = &parse, .progress_callback = on_progress});
  ts_parser_delete(parser);
  if (tree && !lint->exhausted)
    return tree;
  parse_release(lint);
  return NULL;
}

void parse_release(Lint *lint) {
  if (--memory->trees)
    return;
  arena_delete(lint->parser_memory);
  lint->parser_memory = NULL;
}
