// A word is a list of pieces, each literal text or a hole. It is an argument of a command, and also
// the value of a variable, the text of a script and what a command prints. Words are immutable and
// passed by value; a zeroed one is the empty literal.
#pragma once

#include "base/text.h"
#include "lint/model/hole.h"

typedef struct {
  const Hole *hole; // null for literal text
  Str text;         // the literal text, or the value of a hole that has one
  const Text *home; // when set, `text` is a slice of it, and maps back byte for byte
  Span span;
  bool spliced; // a template, filled in before anything parses the word: `${{ }}`, `$ARGUMENTS`
  bool splits;  // an unquoted shell expansion: white space in it starts a new word
} Piece;

// How a word is written where it stands, for fixes that insert another before it.
typedef enum __attribute__((packed)) {
  NOTATION_DERIVED,    // computed, or written elsewhere
  NOTATION_SHELL,      // a word of a shell command
  NOTATION_LIST_ITEM,  // an item of a YAML flow sequence or a Python list
  NOTATION_BLOCK_ITEM, // an item of a YAML block sequence
} Notation;

typedef struct Word {
  const Piece *pieces;
  uint32_t count;
  Notation notation;
  bool open;    // a hole without a value follows `prefix`
  bool repeats; // stands for any number of such words: "$@", sys.argv[1:]
  // The text as far as it is known from the start: up to the first hole that has no value.
  Str prefix;
  Span span;
} Word;

typedef VEC(Word) Words;

// Start one as `(WordBuilder){.arena = arena}`.
typedef struct {
  Arena *arena;
  VEC(Piece) pieces;
} WordBuilder;

void word_add_piece(WordBuilder *builder, Piece piece);
void word_add_literal(WordBuilder *builder, Str text, Span span);
// Bytes `start`..`end` of `text`.
void word_add_text(WordBuilder *builder, const Text *text, size_t start, size_t end);
void word_add_hole(WordBuilder *builder, const Hole *hole, Span span);
// The pieces of `word`, where they were written.
void word_add_word(WordBuilder *builder, Word word);
// The pieces of `value` as the expansion of a variable that is used at `span`.
void word_add_expansion(WordBuilder *builder, Word value, Span span);
// The pieces of `value` as the filling of the template at `span`.
void word_add_splice(WordBuilder *builder, Word value, Span span);
// Leaves the builder empty.
Word word_finish(WordBuilder *builder, Span span);

Word word_literal(Arena *arena, Str text, Span span);
Word word_from_text(Arena *arena, const Text *text);
Word word_from_hole(Arena *arena, const Hole *hole, Span span);
// `value` as it is used at `span`.
Word word_at(Arena *arena, Word value, Span span);
// Without the first `count` bytes of its prefix.
Word word_skip(Arena *arena, Word word, size_t count);
// Cuts at the first `separator` in literal text. False, and nothing set, if there is none.
bool word_cut(Arena *arena, Word word, Str separator, Word *before, Word *after);

// Whether all of the text is known, and so is `prefix`. At run time holes count as known.
static inline bool word_is_known(Word word) {
  return !word.open;
}
static inline bool word_is(Word word, const char *text) {
  return !word.open && str_is(word.prefix, text);
}
bool word_has_holes(Word word);
Trust word_trust(Word word);
// The union of its holes' marks.
unsigned word_marks(Word word);
// The text that is known, with OUTLINED_HOLE for each hole that has no value.
#define OUTLINED_HOLE "{_}"
Str word_outline(Arena *arena, Word word);
// Whether the text that is known holds `text`.
bool word_contains(Arena *arena, Word word, const char *text);
// For telling words apart: a hole without a value stands as hole_add_key gives it.
Str word_key(Arena *arena, Word word);
// For messages only: such a hole, or a secret, shows as `{label}`, and long text is cut.
const char *word_excerpt(Arena *arena, Word word);
// The hole that the word ends in, or null.
static inline const Hole *word_last_hole(Word word) {
  return word.count ? word.pieces[word.count - 1].hole : NULL;
}
// Whether the word is one hole of this origin.
static inline bool word_has_origin(Word word, OriginKind kind, const char *name) {
  return word.count == 1 && word.pieces[0].hole &&
         origin_is(word.pieces[0].hole->origin, kind, name);
}
// A path of Windows, with `/` between its parts. `word` itself if it has no backslash.
Word word_with_slashes(Arena *arena, Word word);
