// Commands that print an outsider's files, or their names.
#pragma once

#include "lint/programs/walk/walk.h"

// Whether a run that the command belongs to can be about a fork's pull request.
bool can_get_artifacts(const Setting *setting);
// False unless the command prints an artifact or a pull request's files.
bool transfer_output(Arena *arena, const Walk *walk, Word *output);
// In the path of listed files: they were chosen by their names, in a way that is not followed.
#define SOME_NAMES "**"
// What `find` or `ls` prints of an artifact's or a pull request's folder. Null for any other.
const Hole *untrusted_file_names(Arena *arena, const Walk *walk);
// The same for the names that the shell finds for `pattern`.
const Hole *untrusted_matches(Arena *arena, const Command *command, Word pattern);
