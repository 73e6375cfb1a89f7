#include "lint/model/value.h"

enum { STORED_PIECES = 24, STORED_BYTES = 2048, STORED_START = 64 };

Word value_opaque(Arena *arena, Span span) {
  return word_from_hole(arena, hole_opaque(), span);
}

static bool is_untrusted(const Piece *piece) {
  return piece->hole && piece->hole->trust != TRUST_TRUSTED;
}

const Hole *value_summary(Arena *arena, Word value) {
  const Hole *summary = NULL;
  bool may_be_first = true;
  bool may_be_empty = true;
  for (size_t i = 0; i < value.count; i++) {
    const Hole *hole = value.pieces[i].hole;
    if (hole)
      summary = hole_join(arena, summary,
                          may_be_first ? hole : hole_confine(arena, hole, ~(unsigned)MAY_LEAD));
    may_be_first = may_be_first && is_untrusted(&value.pieces[i]) && hole->may & MAY_BE_EMPTY;
    may_be_empty = may_be_empty && hole;
  }
  if (!summary)
    return hole_opaque();
  bool is_exact_path = hole_is_exact_path(summary);
  if (summary->has_value || summary->repository_path || summary->usual.len || summary->line_start ||
      is_exact_path) {
    Hole vague = *summary;
    vague.origin = is_exact_path ? opaque_hole.origin : vague.origin;
    vague.has_value = false;
    vague.repository_path = NULL;
    vague.usual = STR("");
    vague.line_start = NULL;
    summary = ARENA_CLONE(arena, vague);
  }
  return may_be_empty ? summary : hole_confine(arena, summary, ~(unsigned)MAY_BE_EMPTY);
}

Word value_part(Arena *arena, Word value, Span span) {
  return word_from_hole(arena, hole_part(arena, value_summary(arena, value)), span);
}

static bool same_threats(const Hole *a, const Hole *b) {
  for (; a && b && a != b; a = a->weaker, b = b->weaker)
    if (a->trust != b->trust || a->may != b->may || a->marks != b->marks ||
        !a->line_start != !b->line_start ||
        (a->line_start && !value_equals(*a->line_start, *b->line_start)) ||
        (a->trust == TRUST_TRUSTED && !origin_is(a->origin, b->origin.kind, b->origin.name)))
      return false;
  return a == b;
}

bool value_equals(Word a, Word b) {
  if (a.open != b.open || a.prefix.len != b.prefix.len)
    return false;
  if (!word_has_holes(a) && !word_has_holes(b))
    return str_equals(a.prefix, b.prefix);
  if (a.count != b.count || a.repeats != b.repeats)
    return false;
  for (size_t i = 0; i < a.count; i++)
    if (!same_threats(a.pieces[i].hole, b.pieces[i].hole) ||
        !str_equals(a.pieces[i].text, b.pieces[i].text))
      return false;
  return true;
}

// The summary of all but the first `count` bytes of the prefix, for which no text is copied.
static const Hole *summary_after(Arena *arena, Word value, size_t count) {
  for (; count && value.count && !value.pieces->hole; value.pieces++, value.count--) {
    if (value.pieces->text.len > count)
      return value_summary(arena, value);
    count -= value.pieces->text.len;
  }
  return value_summary(arena, word_skip(arena, value, count));
}

// The first `kept` bytes of the prefix, then `rest`.
static Word prefix_then(Arena *arena, Word value, size_t kept, const Hole *rest) {
  WordBuilder builder = {.arena = arena};
  word_add_literal(&builder, str_slice(value.prefix, 0, kept), value.span);
  word_add_hole(&builder, rest, value.span);
  Word word = word_finish(&builder, value.span);
  word.repeats = value.repeats;
  return word;
}

static Word join_different(Arena *arena, Word a, Word b) {
  Trust trust_a = word_trust(a);
  Trust trust_b = word_trust(b);
  if (trust_a != trust_b && (trust_a == TRUST_TRUSTED || trust_b == TRUST_TRUSTED))
    return trust_a > trust_b ? a : b;

  size_t common = 0;
  while (common < a.prefix.len && a.prefix.data[common] == str_at(b.prefix, common))
    common++;
  const Hole *rest =
      hole_join(arena, summary_after(arena, a, common), summary_after(arena, b, common));
  bool may_be_empty = !a.count || !b.count || rest->may & MAY_BE_EMPTY;
  if (rest->trust == TRUST_TRUSTED && !rest->marks)
    rest = hole_opaque();
  // An empty column lets the next one take its place.
  if (rest->trust == TRUST_TRUSTED && may_be_empty)
    rest = hole_widen(arena, rest, MAY_BE_EMPTY);
  Word joined = prefix_then(arena, a, common, rest);
  joined.repeats = a.repeats || b.repeats;
  return joined;
}

Word value_bounded(Arena *arena, Word value) {
  size_t bytes = 0;
  for (size_t i = 0; i < value.count; i++)
    bytes += value.pieces[i].hole ? 0 : value.pieces[i].text.len;
  if (value.count <= STORED_PIECES && bytes <= STORED_BYTES)
    return value;
  if (value.count > 1 && bytes <= STORED_BYTES && !word_has_holes(value))
    return word_literal(arena, value.prefix, value.span);
  size_t kept = value.prefix.len < STORED_START ? value.prefix.len : STORED_START;
  return prefix_then(arena, value, kept, summary_after(arena, value, kept));
}

// A copy of `value` whose pieces the caller may change.
static Piece *own_pieces(Arena *arena, Word *value) {
  Piece *pieces = arena_copy(arena, value->pieces, value->count * sizeof *pieces);
  value->pieces = pieces;
  return pieces;
}

Str value_usual(Word value) {
  if (word_is_known(value))
    return value.prefix;
  const Hole *last = value.pieces[value.count - 1].hole;
  return last ? last->usual : STR("");
}

Word value_usually(Arena *arena, Word value, Str usual) {
  if (!usual.len || word_is_known(value) || !value.pieces[value.count - 1].hole ||
      value_usual(value).len)
    return value;
  Piece *last = own_pieces(arena, &value) + value.count - 1;
  Hole hole = *last->hole;
  hole.usual = usual;
  last->hole = ARENA_CLONE(arena, hole);
  return value;
}

Word value_join(Arena *arena, Word a, Word b) {
  if (value_equals(a, b))
    return a;
  Word joined = join_different(arena, a, b);
  if (word_trust(joined) != TRUST_TRUSTED && !joined.prefix.len &&
      (str_starts_with(a.prefix, "-") || str_starts_with(b.prefix, "-")))
    joined = value_mark(arena, joined, MARK_OWN_OPTION, 0);
  return value_usually(arena, joined, value_usual(value_usual(a).len ? a : b));
}

Word value_store(Arena *arena, Word value, Span span, const char *verb, Str name) {
  value = value_bounded(arena, value);
  if (word_trust(value) == TRUST_TRUSTED)
    return value;
  Piece *pieces = own_pieces(arena, &value);
  for (size_t i = 0; i < value.count; i++)
    pieces[i].hole = hole_step(arena, pieces[i].hole, span, verb, name);
  return value;
}

Word value_confine(Arena *arena, Word value, unsigned allowed) {
  if (word_trust(value) == TRUST_TRUSTED)
    return value;
  Piece *pieces = own_pieces(arena, &value);
  for (size_t i = 0; i < value.count; i++)
    pieces[i].hole = hole_confine(arena, pieces[i].hole, allowed);
  return value;
}

Word value_mark(Arena *arena, Word value, unsigned set, unsigned clear) {
  if (!word_has_holes(value))
    return value;
  Piece *pieces = own_pieces(arena, &value);
  for (size_t i = 0; i < value.count; i++)
    pieces[i].hole = hole_mark(arena, pieces[i].hole, set, clear);
  return value;
}

void value_add_signature(Buffer *key, Word value) {
  buffer_add_char(key, value.repeats ? '*' : '|');
  for (size_t i = 0; i < value.count && i < STORED_PIECES; i++) {
    buffer_add(key, str_slice(value.pieces[i].text, 0, STORED_START));
    for (const Hole *hole = value.pieces[i].hole; hole; hole = hole->weaker)
      buffer_format(key, "{%d %x %x %s}", (int)hole->trust, hole->may, hole->marks,
                    hole->trust == TRUST_TRUSTED ? hole->origin.name : "");
  }
}

Word value_chomp(Arena *arena, Word value) {
  size_t count = value.count;
  Str last = {0};
  for (; count && !last.len && !value.pieces[count - 1].hole; count--)
    for (last = value.pieces[count - 1].text; str_ends_with(last, "\n");)
      last.len--;
  if (count == value.count)
    return value;
  WordBuilder builder = {.arena = arena};
  word_add_word(&builder, (Word){.pieces = value.pieces, .count = (uint32_t)count});
  Piece kept = value.pieces[count];
  kept.text = last;
  word_add_piece(&builder, kept);
  return word_finish(&builder, value.span);
}

Word value_record(Arena *arena, Word value, Span span) {
  const Hole *whole = value_summary(arena, value);
  Hole record = *hole_part(arena, whole);
  // Where each is a JSON text, one is like all. Any other part of JSON cannot be parsed.
  record.structure = value.count == 1 ? whole->structure : NULL;
  const Hole *hole = ARENA_CLONE(arena, record);
  if (whole->marks & MARK_FIXED_LINE_STARTS)
    hole = hole_mark(arena,
                     hole_confine(arena, hole, (whole->may & MAY_LEAD_SIGIL) | ~(unsigned)MAY_LEAD),
                     MARK_FIXED_LINE_STARTS, 0);
  return word_from_hole(arena, hole, span);
}

Word value_line(Arena *arena, Word value, Span span) {
  value = value_chomp(arena, value);
  const Hole *only = value.count == 1 && !value.pieces[0].splits ? value.pieces[0].hole : NULL;
  if (only && only->line_start) {
    WordBuilder row = {.arena = arena};
    word_add_expansion(&row, *only->line_start, span);
    word_add_hole(&row, hole_confine(arena, hole_part(arena, only), MAY_ONE_LINE), span);
    return word_finish(&row, span);
  }
  Word line = {0};
  Word lines = {0};
  bool several = false;
  for (size_t i = 0; i < STORED_PIECES && word_cut(arena, value, STR("\n"), &line, &value); i++) {
    lines = several ? value_join(arena, lines, line) : line;
    several = true;
  }
  value = several ? value_join(arena, lines, value) : value;
  if (hole_threat(value_summary(arena, value), MAY_NEWLINE) || str_contains(value.prefix, "\n"))
    value = value_record(arena, value, span);
  return value_confine(arena, value, MAY_ONE_LINE);
}

bool value_is_worse(Arena *arena, Word before, Word after) {
  const Hole *old = value_summary(arena, before);
  const Hole *now = value_summary(arena, after);
  return now->trust > old->trust ||
         (now->trust == old->trust && now->trust != TRUST_TRUSTED && now->may & ~old->may);
}

Word value_fields(Arena *arena, Word word) {
  for (size_t i = 0; i < word.count; i++) {
    if (!word.pieces[i].splits || !hole_threat(word.pieces[i].hole, MAY_SPACE | MAY_NEWLINE))
      continue;
    bool are_lines = word.count == 1 && !hole_threat(word.pieces[i].hole, MAY_SPACE);
    Word fields =
        value_confine(arena, (are_lines ? value_record : value_part)(arena, word, word.span),
                      ~(unsigned)(MAY_SPACE | MAY_NEWLINE));
    fields.repeats = true;
    return fields;
  }
  return word;
}

static Str quoted_text(Arena *arena, Str text, bool by_backslashes) {
  Buffer quoted = {.arena = arena};
  buffer_add_text(&quoted, by_backslashes ? "" : "'");
  for (size_t at = 0; at < text.len; at++) {
    Str byte = str_slice(text, at, at + 1);
    if (by_backslashes && dangers_of_text(byte) & (MAY_SYNTAX | MAY_SPACE))
      buffer_add_char(&quoted, '\\');
    buffer_add(&quoted, by_backslashes ? byte : str_is(byte, "'") ? STR("'\\''") : byte);
  }
  buffer_add_text(&quoted, by_backslashes ? "" : "'");
  return buffer_str(&quoted);
}

Word value_quoted(Arena *arena, Word value, bool by_backslashes) {
  enum { LONGEST_QUOTED = 4096 }; // each round can multiply the length
  WordBuilder quoted = {.arena = arena};
  size_t length = 0;
  for (size_t i = 0; i < value.count; i++) {
    Piece piece = value.pieces[i];
    length += piece.text.len + 1;
    if (piece.hole) {
      bool is_quoted = piece.hole->marks & MARK_SHELL_QUOTED;
      piece.hole = hole_mark(arena, piece.hole, is_quoted ? MARK_QUOTED_TWICE : MARK_SHELL_QUOTED,
                             is_quoted ? 0 : MARK_QUOTED_TWICE);
    }
    if (piece.hole || length > LONGEST_QUOTED ||
        !(dangers_of_text(piece.text) & (MAY_SYNTAX | MAY_SPACE | MAY_NEWLINE)))
      word_add_piece(&quoted, piece);
    else
      word_add_literal(
          &quoted,
          quoted_text(arena, piece.text, by_backslashes && !str_contains(piece.text, "\n")),
          piece.span);
  }
  if (!value.count)
    word_add_literal(&quoted, STR("''"), value.span);
  Word whole = word_finish(&quoted, value.span);
  whole.repeats = value.repeats;
  return whole;
}
