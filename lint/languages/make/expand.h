// make's variables, and the expansion of text that uses them.
#pragma once

#include "lint/model/lint.h"

typedef struct {
  Lint *lint;
  Setting setting;
  Code call;            // its command is null unless a command runs the file
  unsigned lint_depth;  // of that call
  Exports exports;      // what a recipe gets
  Command surroundings; // of each recipe
  Map variables;
  Map exported; // a set of names
  bool exports_all;
  unsigned conditionals; // how many are open
  unsigned depth;        // of references inside references
  Span outermost;        // of those
  size_t produced;       // bytes, over the whole file
  bool leaves_folder;    // the recipe line in hand goes to another folder
} Make;

// A part of the makefile's text.
typedef struct {
  const Text *home;
  Str str;
} Passage;

static inline Passage passage_slice(Passage passage, size_t start, size_t end) {
  return (Passage){passage.home, str_slice(passage.str, start, end)};
}

typedef enum {
  ASSIGN_DEFERRED,
  ASSIGN_NOW,
  ASSIGN_DEFAULT,
  ASSIGN_APPEND,
  ASSIGN_SHELL
} AssignKind;

// The index of the first of `characters` outside any `$(...)`, or STR_NOT_FOUND.
size_t make_find(Str text, const char *characters);

void make_assign(Make *make, Str name, AssignKind kind, Passage value);
// `code` has a command, whose variables, files and operands then count.
void make_enter_call(Make *make, const Code *code);
bool make_inherits(Make *make, Str name, Span use, Word *value);
// False unless the file, or an operand, gives the variable a value that make passes on.
bool make_exports(Make *make, Str name, Span use, Word *value);
// For an operand of make. `NAME=value` holds whatever the file assigns.
void make_override(Make *make, Word operand);
// As far as it is known, and empty unless the file sets it.
Str make_own_text(Make *make, Str name);
// A file that a command runs may be for another make, so there this is only a note.
void make_report(const Make *make, Span span, const char *message, const char *help);
// Runs each `$(shell ...)` that it meets. References become spliced pieces.
Word make_expand(Make *make, Passage passage);
// Expands the variables that nothing has used, for the commands in them.
void make_expand_unused(Make *make);
// Reads a script as the makefile's SHELL would.
void make_run(Make *make, Word script);
