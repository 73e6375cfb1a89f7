#include "lint/model/word.h"

static bool piece_is_known(const Piece *piece) {
  return !piece->hole || piece->hole->has_value;
}

void word_add_piece(WordBuilder *builder, Piece piece) {
  if (piece.hole)
    piece.text = piece.hole->has_value ? piece.hole->value : STR("");
  if (piece.hole || piece.text.len)
    VEC_PUSH(builder->arena, builder->pieces, piece);
}

void word_add_literal(WordBuilder *builder, Str text, Span span) {
  word_add_piece(builder, (Piece){.text = text, .span = span});
}

void word_add_text(WordBuilder *builder, const Text *text, size_t start, size_t end) {
  if (start < end)
    word_add_piece(builder, (Piece){.text = str_slice(text->str, start, end),
                                    .home = text,
                                    .span = text_span(text, start, end)});
}

void word_add_hole(WordBuilder *builder, const Hole *hole, Span span) {
  word_add_piece(builder, (Piece){.hole = hole, .span = span});
}

void word_add_word(WordBuilder *builder, Word word) {
  for (size_t i = 0; i < word.count; i++)
    word_add_piece(builder, word.pieces[i]);
}

static void add_relocated(WordBuilder *builder, Word value, Span span, bool spliced) {
  for (size_t i = 0; i < value.count; i++)
    word_add_piece(builder, (Piece){.hole = value.pieces[i].hole,
                                    .text = value.pieces[i].text,
                                    .span = span,
                                    .spliced = spliced});
}

void word_add_expansion(WordBuilder *builder, Word value, Span span) {
  add_relocated(builder, value, span, false);
}

void word_add_splice(WordBuilder *builder, Word value, Span span) {
  add_relocated(builder, value, span, true);
}

Word word_finish(WordBuilder *builder, Span span) {
  Word word = {
      .pieces = builder->pieces.items, .count = (uint32_t)builder->pieces.count, .span = span};
  *builder = (WordBuilder){.arena = builder->arena};
  size_t known = 0;
  while (known < word.count && piece_is_known(&word.pieces[known]))
    known++;
  word.open = known < word.count;
  if (known == 1) {
    word.prefix = word.pieces[0].text;
    return word;
  }
  Buffer prefix = {.arena = builder->arena};
  for (size_t i = 0; i < known; i++)
    buffer_add(&prefix, word.pieces[i].text);
  word.prefix = buffer_str(&prefix);
  return word;
}

Word word_literal(Arena *arena, Str text, Span span) {
  Piece piece = {.text = text, .span = span};
  return (Word){
      .pieces = ARENA_CLONE(arena, piece), .count = text.len > 0, .prefix = text, .span = span};
}

Word word_from_text(Arena *arena, const Text *text) {
  WordBuilder builder = {.arena = arena};
  word_add_text(&builder, text, 0, text->str.len);
  return word_finish(&builder, text_span(text, 0, text->str.len));
}

Word word_from_hole(Arena *arena, const Hole *hole, Span span) {
  Piece piece = {.hole = hole, .text = hole->has_value ? hole->value : STR(""), .span = span};
  return (Word){.pieces = ARENA_CLONE(arena, piece),
                .count = 1,
                .prefix = piece.text,
                .span = span,
                .open = !hole->has_value};
}

Word word_at(Arena *arena, Word value, Span span) {
  WordBuilder builder = {.arena = arena};
  word_add_expansion(&builder, value, span);
  Word word = word_finish(&builder, span);
  word.repeats = value.repeats;
  return word;
}

// Bytes `start`..`end` of a piece whose text is known.
static Piece piece_slice(Arena *arena, Piece piece, size_t start, size_t end) {
  piece.text = str_slice(piece.text, start, end);
  if (piece.hole)
    piece.hole = hole_with_value(arena, piece.hole, piece.text);
  else if (piece.home)
    piece.span = text_span_of(piece.home, piece.text);
  return piece;
}

Word word_skip(Arena *arena, Word word, size_t count) {
  if (!count)
    return (Word){.pieces = word.pieces,
                  .count = word.count,
                  .open = word.open,
                  .prefix = word.prefix,
                  .span = word.span};
  WordBuilder builder = {.arena = arena};
  for (size_t i = 0; i < word.count; i++) {
    Piece piece = word.pieces[i];
    if (!piece_is_known(&piece))
      count = 0;
    size_t dropped = count < piece.text.len ? count : piece.text.len;
    count -= dropped;
    if (!dropped)
      word_add_piece(&builder, piece);
    else if (dropped < piece.text.len)
      word_add_piece(&builder, piece_slice(arena, piece, dropped, piece.text.len));
  }
  return word_finish(&builder, word.span);
}

bool word_cut(Arena *arena, Word word, Str separator, Word *before, Word *after) {
  for (size_t i = 0; i < word.count; i++) {
    Piece piece = word.pieces[i];
    size_t at = piece.hole ? STR_NOT_FOUND : str_find(piece.text, separator, 0);
    if (at == STR_NOT_FOUND)
      continue;
    WordBuilder builder = {.arena = arena};
    word_add_word(&builder, (Word){.pieces = word.pieces, .count = (uint32_t)i});
    word_add_piece(&builder, piece_slice(arena, piece, 0, at));
    *before = word_finish(&builder, word.span);
    word_add_piece(&builder, piece_slice(arena, piece, at + separator.len, piece.text.len));
    word_add_word(&builder,
                  (Word){.pieces = word.pieces + i + 1, .count = word.count - (uint32_t)i - 1});
    *after = word_finish(&builder, word.span);
    return true;
  }
  return false;
}

bool word_has_holes(Word word) {
  for (size_t i = 0; i < word.count; i++)
    if (word.pieces[i].hole)
      return true;
  return false;
}

Trust word_trust(Word word) {
  Trust worst = TRUST_TRUSTED;
  for (size_t i = 0; i < word.count; i++)
    if (word.pieces[i].hole && word.pieces[i].hole->trust > worst)
      worst = word.pieces[i].hole->trust;
  return worst;
}

unsigned word_marks(Word word) {
  unsigned marks = 0;
  for (size_t i = 0; i < word.count; i++)
    marks |= word.pieces[i].hole ? word.pieces[i].hole->marks : 0;
  return marks;
}

typedef enum { HOLES_OUTLINED, HOLES_KEYED, HOLES_LABELLED } HoleForm;

static Str written_out(Arena *arena, Word word, HoleForm form) {
  if (!word_has_holes(word))
    return word.prefix;
  Buffer text = {.arena = arena};
  for (size_t i = 0; i < word.count; i++) {
    const Hole *hole = word.pieces[i].hole;
    if (!hole || (hole->has_value && !(form == HOLES_LABELLED && hole->marks & MARK_SECRET)))
      buffer_add(&text, word.pieces[i].text);
    else if (form == HOLES_OUTLINED)
      buffer_add_text(&text, OUTLINED_HOLE);
    else if (form == HOLES_KEYED)
      hole_add_key(&text, hole);
    else
      buffer_format(&text, "{%s}", hole->origin.label);
  }
  return buffer_str(&text);
}

Str word_outline(Arena *arena, Word word) {
  return written_out(arena, word, HOLES_OUTLINED);
}

bool word_contains(Arena *arena, Word word, const char *text) {
  return str_contains(word_outline(arena, word), text);
}

Str word_key(Arena *arena, Word word) {
  return written_out(arena, word, HOLES_KEYED);
}

const char *word_excerpt(Arena *arena, Word word) {
  return str_excerpt(arena, written_out(arena, word, HOLES_LABELLED));
}

Word word_with_slashes(Arena *arena, Word word) {
  if (!word_contains(arena, word, "\\"))
    return word;
  WordBuilder path = {.arena = arena};
  for (size_t i = 0; i < word.count; i++) {
    Piece piece = word.pieces[i];
    if (!piece.hole && str_contains(piece.text, "\\"))
      piece = (Piece){.text = {str_translated(arena, piece.text, '\\', '/'), piece.text.len},
                      .span = piece.span};
    word_add_piece(&path, piece);
  }
  return word_finish(&path, word.span);
}
