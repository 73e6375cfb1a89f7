// What one reading of a script took from its surroundings, and what it left there. A later call
// that would give it the same applies that, and does not read the script again.
#pragma once

#include "lint/model/lint.h"

typedef enum {
  OUTSIDE_VARIABLE,
  OUTSIDE_FILE,
  OUTSIDE_WRITE,
  OUTSIDE_CHECK,
  OUTSIDE_ENDINGS
} ScriptAccessKind;

struct ScriptAccess {
  ScriptAccessKind kind;
  unsigned depth; // of the script that made it
  bool found;
  unsigned allowed; // the dangers that a check leaves, or the endings
  Word name;        // or path
  Word value;
  Span span;
};

// Makes the access for `code`, and notes it. Returns `found`; a read fills in `value`.
bool script_access(Lint *lint, const Code *code, struct ScriptAccess *access);
// Returns what the script prints.
Word script_read_or_recall(Lint *lint, const Code *code);
