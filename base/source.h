// A user's file and places in it.
#pragma once

#include "base/str.h"

typedef struct SourceIndex SourceIndex;

typedef struct {
  const char *path; // as it is shown to the user
  Str text;         // without the byte-order mark; line ends are as saved
  bool has_bom;
  SourceIndex *index;
} Source;

// Bytes `start` to `end` (exclusive) of a source's text. A zeroed span is nowhere.
typedef struct {
  const Source *source;
  uint32_t start;
  uint32_t end;
} Span;

// Both count from 1, the column in code points.
typedef struct {
  uint32_t line;
  uint32_t column;
} Position;

// Borrows `path` and `bytes`. Positions are indexed on first use, in `arena`, so one thread at a
// time may ask for them.
const Source *source_new(Arena *arena, const char *path, Str bytes);
// A copy of the bytes as they were saved, with the byte-order mark.
Str source_bytes(Arena *arena, const Source *source);

Position source_position(const Source *source, uint32_t offset);
// How many UTF-16 units the text before `offset` takes.
uint32_t source_utf16_offset(const Source *source, uint32_t offset);
uint32_t source_line_count(const Source *source);
// A line without its line end. Past the last line it is the empty span at the end of the text.
Span source_line(const Source *source, uint32_t line);

Str span_text(Span span);
static inline bool span_is_inside(Span span, Span outer) {
  return span.source == outer.source && span.start >= outer.start && span.end <= outer.end;
}
// From the start of `first` to the end of `last`; `first` alone if they are not in that order.
Span span_through(Span first, Span last);
