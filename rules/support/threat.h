// Finding the untrusted part of a word, for the injection rules. One cause gives one finding, so
// what a more specific rule reports is decided here, where the others can ask.
//
// A hole without a value is judged by what it may hold, and is passed over once it is reported. A
// hole with a value is about to be run, and is judged by what it does hold.
#pragma once

#include "lint/model/rule.h"
#include "lint/programs/walk/walk.h"

enum { DANGERS_OF_CODE = MAY_SYNTAX | MAY_NEWLINE };

// Zeroed where there is none.
typedef struct {
  const Hole *hole;
  const Piece *piece;
} Threat;

// A threat that may do one of `any`, and all of `all`.
Threat piece_threat(const Piece *piece, unsigned any, unsigned all);
// The first of the two, unless the second is of worse trust.
Threat threat_worse(Threat first, Threat second);

// Each of these gives the worst in the word.
Threat word_threat(Word word, unsigned any);
// One that nothing but empty text need come before.
Threat word_leading_threat(Word word, unsigned any, unsigned all);
// One that the shell may split, so that a part of it is a further word.
Threat word_splitting_threat(Word word, unsigned all);
// An untrusted value that is about to be run, and starts within the first `length` bytes.
Threat word_bound_threat(Word word, size_t length);

// What arg-injection/002 reports.
Threat value_use_threat(Arena *arena, const ValueUse *use);
// What arg-injection/003 reports for the word at `index`.
Threat program_threat(const Walk *walk, size_t index);

// The severity, place and flow of a finding. It starts at a template, else at `word`, else at the
// piece, else at `fallback`.
Finding threat_finding(Threat threat, Word word, Span fallback);
// "`origin`, which an outsider controls,"
const char *threat_subject(Arena *arena, Threat threat);
// The script, in which JSON that stands where an expression does is no threat. `language` may be
// null.
Word without_literals(Lint *lint, const Language *language, Word script);
