// A file that is read as a program by itself, with no caller.
#pragma once

#include "lint/formats/format.h"

// A skill's script runs in someone else's checkout, on a model's arguments.
void script_read_file(Lint *lint, const Source *source, bool is_skills);
