// Which file of the repository a command means by the path of a script.
#pragma once

#include "lint/model/lint.h"

// Null if there is none. `endings` are tried in turn if the path itself names no file, and may be
// null.
const Source *script_find(Lint *lint, const Command *command, Word path, const char *endings);
// The file that `python -m name` runs, or null.
const Source *script_find_module(Lint *lint, const Command *command, Str name);
// Where the setting `runs_own_scripts`, the file that the written-out end of `path` names. Else
// null.
const Source *script_guess(Lint *lint, const Setting *setting, Word path, Span use);
