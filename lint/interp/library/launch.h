// A call that starts a process, on its way to being a command.
#pragma once

#include "lint/interp/library/library.h"

typedef struct {
  Interp *interp;
  const LibraryRow *row;
  const Call *call;
  Command command;
  const Value *last_word;
  Outcome tested; // by the command's success
} Launch;

// The value as a word that stands within the call, at argument `position` if it was built
// elsewhere.
Word launch_word(const Launch *launch, const Value *value, size_t position);
// This round's choice of what the value is.
const Value *launch_picked(Interp *interp, const Value *value);
// One of the library's own options. Each is null if it is not given.
const Value *launch_option(const Launch *launch, const char *name);
const Word *launch_option_word(const Launch *launch, const char *name);
// `arguments` is the call's argument at `first`, with which the command begins.
void launch_add_words(Launch *launch, const Value *arguments, size_t first);
// The shell text of a tagged template.
Word launch_template(Launch *launch);
