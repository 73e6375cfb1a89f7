// Lists of words. One that `repeats` stands for any number of its like.
#pragma once

#include "lint/model/word.h"

// Without the first `count` items.
Words list_skip(Words list, size_t count);
// Without its first item, even one that repeats.
Words list_rest(Words list);
// Any one of the items; the empty word for an empty list.
Word list_any(Arena *arena, Words list);
// The items with `separator` between them.
Word list_text(Arena *arena, Words list, Str separator, Span span);
// A list of any number of values like `item`.
Words list_of_many(Arena *arena, Word item);
