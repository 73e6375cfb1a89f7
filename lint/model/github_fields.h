// Who chooses the fields of GitHub's contexts, event payloads and API answers.
#pragma once

#include "lint/model/word.h"

// A path is names joined by dots, in lower case and without array indexes. Only its end need be
// given. `origin` and `span` start the hole's flow.
const Hole *github_field(Arena *arena, Str path, const char *origin, Span span);
// The head branch of a pull request that is known to come from no fork.
const Hole *github_own_branch(Arena *arena, const char *origin, Span span);
unsigned github_field_marks(Str path);
// Whether the field is an object or an array.
bool github_field_is_object(Str path);
bool github_field_is_never_null(Str path);
// Whether all that lies under the field is as the field is.
bool github_field_is_inherited(Str path);
// Whether the word ends in the value of this field.
bool github_field_ends(Word word, const char *field);
// The variable in which an action's program gets the input.
Str github_input_variable(Arena *arena, Str input);
