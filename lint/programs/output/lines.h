// What filters do to the lines of a text: which they keep, how those begin, and whether only one is
// left.
#pragma once

#include "lint/programs/walk/walk.h"

// `output` says what characters the filter may print of `input`. The result also says that.
Word lines_filtered(Arena *arena, const Walk *filter, Word input, Word output);
bool lines_show_file_names(Arena *arena, const Walk *grep);
// Whether a program that is not known is given a `\n` to print, as in `perl -pe 's/,/\n/g'`.
bool lines_may_be_split_by(const Command *command);
