// Programs print tables: `git log --oneline`, `jq @tsv`. The columns before the first that an
// outsider can fill stay trusted when `cut`, `awk` or `read` takes them out.
#pragma once

#include "lint/model/word.h"

// The trusted text that each line of the value begins with. May be empty.
Word columns_start(Arena *arena, Word value);
// Any number of lines, each of which begins with `start`, and which `all` sums up.
const Hole *columns_hole(Arena *arena, Word start, const Hole *all);
// A number or a hash, and then `separator`, before `start`.
Word columns_after_number(Arena *arena, const char *separator, Word start);

typedef struct {
  Str characters;
  bool merges; // several count as one, and none counts at the start of a line
} Separators;

#define BLANKS ((Separators){STR(" \t"), true})

// The column of each line, from 0, if it is trusted. Else null.
const Hole *columns_trusted(Arena *arena, Word value, Separators separators, size_t index);
// Whether `line` may be one of the lines of the hole.
bool columns_may_have_line(const Hole *hole, Str line);
