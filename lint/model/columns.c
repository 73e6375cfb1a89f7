#include "lint/model/columns.h"

#include "lint/model/value.h"

enum { MOST_PIECES = 32, LONGEST_TEXT = 256 };

static Word leading_pieces(Word value, size_t count) {
  return (Word){.pieces = value.pieces, .count = (uint32_t)count, .open = count > 0};
}

Word columns_start(Arena *arena, Word value) {
  value = value_chomp(arena, value);
  const Hole *only = value.count == 1 ? value.pieces[0].hole : NULL;
  bool splits = false;
  for (size_t i = 0; i < value.count; i++)
    splits = splits || value.pieces[i].splits;
  if (only && only->line_start)
    value = *only->line_start;
  for (size_t i = 0; i < value.count; i++)
    if (hole_threat(value.pieces[i].hole, MAY_NEWLINE) || str_contains(value.pieces[i].text, "\n"))
      return (Word){0};
  size_t count = 0;
  // An unquoted expansion turns tabs into spaces, and drops some of those.
  for (const Piece *piece = value.pieces; count < value.count && count < MOST_PIECES;
       piece++, count++)
    if ((piece->hole && piece->hole->trust != TRUST_TRUSTED) || piece->text.len > LONGEST_TEXT ||
        (splits && (str_contains(piece->text, "\t") || str_contains(piece->text, "  ") ||
                    (!count && str_at(piece->text, 0) == ' '))))
      break;
  return leading_pieces(value, count);
}

const Hole *columns_hole(Arena *arena, Word start, const Hole *all) {
  if (!start.count || all->trust == TRUST_TRUSTED)
    return all;
  // `read` drops the blanks before a line.
  const Piece *first = start.pieces;
  char c = str_at(first->text, 0);
  if (first->hole || char_is_name(c) || char_in(c, "./"))
    all =
        hole_mark(arena, hole_confine(arena, all, ~(unsigned)MAY_LEAD), MARK_FIXED_LINE_STARTS, 0);
  else
    all = hole_mark(arena, all, 0, MARK_FIXED_LINE_STARTS);
  Hole lines = *all;
  lines.line_start = ARENA_CLONE(arena, start);
  return ARENA_CLONE(arena, lines);
}

Word columns_after_number(Arena *arena, const char *separator, Word start) {
  WordBuilder line = {.arena = arena};
  word_add_hole(&line, hole_opaque(), start.span);
  word_add_literal(&line, str_from(separator), start.span);
  word_add_word(&line, start);
  return word_finish(&line, start.span);
}

// A trusted hole may hold separators too, but then the column is one of those before it.
const Hole *columns_trusted(Arena *arena, Word value, Separators separators, size_t index) {
  Word start = index < MOST_PIECES ? columns_start(arena, value) : (Word){0};
  const Hole *column = hole_opaque();
  bool is_empty = true;
  for (const Piece *piece = start.pieces; piece && piece < start.pieces + start.count; piece++) {
    if (piece->hole) {
      is_empty = is_empty && piece->hole->may & MAY_BE_EMPTY;
      column = index ? column : hole_join(arena, column, piece->hole);
      continue;
    }
    for (size_t at = 0; at < piece->text.len; at++) {
      bool separates = str_find_char(separators.characters, piece->text.data[at]) != STR_NOT_FOUND;
      if (separates && !(is_empty && separators.merges) && !index--)
        return column;
      is_empty = separates;
    }
  }
  return NULL;
}

bool columns_may_have_line(const Hole *hole, Str line) {
  const Piece *first = hole->line_start ? hole->line_start->pieces : NULL;
  return !first || (!first->hole && str_equals(str_slice(line, 0, first->text.len), first->text));
}
