// What filters do to the lines of a text: which they keep, how those begin, and whether only one is
// left.
#pragma once

#include "lint/programs/walk/walk.h"

// `output` says what characters the filter may print of `input`. The result also says that.
Word lines_filtered(Arena *arena, const Walk *filter, Word input, Word output);
