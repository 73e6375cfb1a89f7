// PowerShell text to the typed tree.
#pragma once

#include "lint/interp/interp.h"
#include "lint/syntax/lowering.h"
#include "lint/syntax/syntax_cache.h"

#define POWERSHELL_CONSTRUCTOR "-constructor"
#define POWERSHELL_TRAP "-trap" // a variable that is set under a trap which goes on
#define POWERSHELL_FILLER "_hole_"

// The kind of a `throw`, which need not end the script.
enum { POWERSHELL_THROW = NODE_TEST };

// Flags of a parameter.
enum {
  POWERSHELL_TAKES_REST = NODE_FALLS,
  POWERSHELL_IS_ARRAY = NODE_LENGTH,
  POWERSHELL_HAS_ALIAS = NODE_CAPTURES
};

// grammar.c
TreeParser powershell_parse;
// The value of the statements between `start` and `end` of the script.
Node *powershell_subexpression(Lowering *lowering, uint32_t start, uint32_t end);

// respell.c
// The same length, with the typographic dashes and quotes that PowerShell takes for plain ones.
Str powershell_plain_punctuation(Arena *arena, Str script);
// The same length, with each string and each bare argument as a plain string that the grammar
// takes.
Str powershell_respell(Arena *arena, Str script);
// Whether the text begins with one such as `$a.Trim()[0]` or `(a).Trim()`, which is an expression
// among words too.
bool powershell_is_method_call(Str word, size_t *length);
// The `Where` or `ForEach` that `text` begins with, if a script block follows it directly.
Str powershell_block_method(Str text);
// These return the offset after what begins at `at`.
size_t powershell_skip_variable(Str text, size_t at);
size_t powershell_skip_subexpression(Str text, size_t at);

// strings.c
// A string or a bare word, from the script as it is written.
Node *powershell_string(Lowering *lowering, const Node *at);
// `written` begins with its `$`.
Node *powershell_variable(Lowering *lowering, const Node *at, Str written);

// parameters.c
// Gives the script's parameters, the node's children, what its caller passes.
void powershell_bind_parameters(Interp *interp, const Node *node);
