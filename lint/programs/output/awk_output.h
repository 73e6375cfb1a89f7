// awk programs that print only numbers and trusted columns.
#pragma once

#include "lint/programs/walk/walk.h"

// What it prints of `input`, if that is trusted. Else null.
const Hole *awk_trusted_output(Arena *arena, const Walk *walk, Word input);
// False for a program that is only a `BEGIN` rule.
bool awk_reads_input(Arena *arena, const Walk *walk);
