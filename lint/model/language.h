// A language that scripts are written in. Each has a folder under lint/languages/ and a line in the
// registry there; the layers below reach it only through its descriptor.
#pragma once

#include "lint/model/word.h"

typedef struct Code Code;
typedef struct Lint Lint;

typedef struct Language {
  const char *id;   // in the catalog
  const char *name; // in messages
  // Lists of words, separated by spaces. Each may be null.
  const char *extensions;
  const char *file_names;
  const char *script_endings; // that its interpreter adds to a path which names no file
  const char *fence_labels;
  const char *interpreters; // besides the programs that the catalog gives this language

  bool is_shell;    // shell quoting protects a value in it, and what a script prints is followed
  bool whole_files; // it is read only as a file of its own, never as a command's script
  const char *variable_form; // how a script reads the environment's variable NAME
  // Whether a tool has made the file from others. Such a file is not read. May be null.
  bool (*is_generated)(Str text);
  // For each piece of a script, whether it is a hole that stands as an expression of its own, and
  // not in a string, a comment or a name. Null unless JSON is a literal of the language.
  const bool *(*expression_holes)(Lint *lint, Word script);
  // The modules that a script imports anywhere, with `{}` for a name that is not known. May be
  // null.
  Strs (*imports)(Lint *lint, Word script);
  // Returns what the script prints. Call it through lint_code.
  Word (*read)(Lint *lint, const Code *code);
} Language;

extern const Language *const languages[]; // ends with null
extern const Language language_shell, language_python, language_javascript, language_powershell,
    language_make;

// These return null for a language that execvet does not read.
const Language *language_by_id(Str id);
const Language *language_of_program(Str name);
const Language *language_of_fence(Str label);
// By the file's name and, failing that, its first line.
const Language *language_of_file(Str path, Str text);

// The program that a first line such as `#!/usr/bin/env -S python3 -u` runs, or nothing.
Str script_interpreter(Str text);
// Whether the name ends in a dot and one of `extensions`, in any case.
bool path_has_extension(Str path, const char *extensions);
