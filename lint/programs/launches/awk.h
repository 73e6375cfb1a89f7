// What an awk program hands to the shell.
#pragma once

#include "lint/programs/walk/walk.h"

// The untrusted fields and `-v` variables that stand in a `system` call or before `| getline`. Null
// if there are none. A value that the program first copies to a variable is not followed.
const Hole *awk_shell_input(Arena *arena, const Walk *walk);
