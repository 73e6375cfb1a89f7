// The files through which a step talks to later ones. GITHUB_OUTPUT and GITHUB_ENV hold entries of
// two forms, `name=value` and `name<<DELIMITER` with the lines up to that delimiter.
#pragma once

#include "lint/formats/github/reader.h"

// Start one with its first five fields.
typedef struct {
  const Scope *scope;
  const Source *script; // the file that holds the step
  const char *variable; // that names the file
  bool overwrites;      // every write certainly happens, so a later entry replaces an earlier one
  const Data *unknown;  // the entries that cannot be seen

  Data *entries;
  const Hole *unnamed; // lines whose name is not known; may be null
  const Hole *forger;  // an outsider's text that can add entries of its own; may be null
  size_t forgeable;    // the entries that stand before it, which it can replace
  WordBuilder line;    // written, but not yet ended
  bool in_block;
  Word name;
  Word delimiter;
  WordBuilder block;
  Span span; // of the latest write
} StepFile;

void step_file_write(StepFile *file, Word contents, Span span);
// Reads what is left, and returns the entries as a record.
const Data *step_file_finish(StepFile *file);
// The older way to make an entry: lines such as `::set-output name=x::value` in what a step prints.
void step_file_read_set_output(StepFile *file, Word printed, Span span);
// The runner takes `::set-env` only where a variable allows it.
bool step_file_allows_set_env(const Scope *scope);
void step_file_read_set_env(StepFile *file, Word printed, Span span);
