// One field of JSON text, as scripts take it out with grep or sed where there is no jq.
#pragma once

#include "lint/model/word.h"

// The text of the field that `regex` names, as in `"id": *"[^"]*"`. Null unless `input` is JSON
// that is known to have it, and the pattern stops at the end of its value.
const Hole *json_field_by_pattern(Arena *arena, Word input, Str regex, Span span);
