// Tools that print numbers and hashes, often with text beside them, and the filters that cut that
// text off again.
#pragma once

#include "lint/programs/walk/walk.h"

// `measure` and then the file's name, as `wc` and `sha256sum` print them.
Word measure_with_names(Arena *arena, const Walk *walk, const char *separator);
Word measure_expr(Arena *arena, const Walk *expr);
Word measure_stat(Arena *arena, const Walk *stat);
// Whether `od` shows its input as characters.
bool measure_od_shows_text(const Walk *od);

// What `cut` keeps of `input`, if that is trusted. Else null.
const Hole *measure_kept_by_cut(Arena *arena, const Walk *cut, Word input);
bool measure_kept_by_head(const Walk *head, Word input);
