// Which file of the repository a command means by the path of a script.
#pragma once

#include "lint/model/lint.h"

// The file at that very path, or null.
const Source *script_at(Lint *lint, const Command *command, Word path);
// Null if there is none. `endings` are tried in turn if the path itself names no file, and may be
// null.
const Source *script_find(Lint *lint, const Command *command, Word path, const char *endings);
// The file of that name in a folder that the job has put on PATH, or null.
const Source *script_on_path(Lint *lint, const Command *command, Word name);
// The file that `python -m name` runs, or null.
const Source *script_find_module(Lint *lint, const Command *command, Str name);
// The file in one of `folders` that the longest end of `path` names, or null. Unless
// `by_name_alone`, a shortened path keeps one of its folders.
const Source *script_find_by_end(Lint *lint, Strs folders, Str path, bool by_name_alone, Span use);
// Where the setting `runs_own_scripts`, the file that the written-out end of `path` names. Else
// null.
const Source *script_guess(Lint *lint, const Setting *setting, Word path, Span use);
