// Data to JSON text and back. The text is one hole that remembers the data it was made from.
#include "lint/model/data.h"
#include "lint/model/value.h"

#include <jansson.h>

enum { LONGEST_LITERAL = 1 << 16, DEEPEST_LITERAL = 16 };

Word data_to_json(Arena *arena, const Data *data, Span span) {
  unsigned escaped = MAY_NEWLINE | MAY_LEAD | MAY_BE_EMPTY;
  Hole json = *hole_confine(arena, data_summary(arena, data, span), ~escaped);
  json.repository_path = NULL;
  json.structure = data;
  return word_from_hole(arena, ARENA_CLONE(arena, json), span);
}

static const Data *from_literal(Arena *arena, json_t *json, Span span, unsigned depth) {
  if (json_is_string(json)) {
    Str text = str_copy(arena, (Str){json_string_value(json), json_string_length(json)});
    return data_from_word(arena, word_literal(arena, text, span));
  }
  if (depth == DEEPEST_LITERAL || !(json_is_array(json) || json_is_object(json)))
    return data_trusted();
  if (json_is_array(json)) {
    DataList items = {0};
    for (size_t i = 0; i < json_array_size(json); i++)
      VEC_PUSH(arena, items, from_literal(arena, json_array_get(json, i), span, depth + 1));
    return data_list(arena, data_any_of(arena, items, span), span);
  }
  Data *record = data_record(arena, NULL);
  for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
    data_put(arena, record, str_copy(arena, str_from(json_object_iter_key(at))),
             from_literal(arena, json_object_iter_value(at), span, depth + 1), span);
  return record;
}

static const Data *parse_literal(Arena *arena, Str text, Span span) {
  if (!text.len || text.len > LONGEST_LITERAL)
    return data_trusted();
  json_t *json = json_loadb(text.data, text.len, JSON_DECODE_ANY, NULL);
  const Data *data = json ? from_literal(arena, json, span, 0) : data_trusted();
  json_decref(json);
  return data;
}

// The one hole of a word that has only white space beside it, or null.
static const Hole *sole_hole(Word word) {
  const Hole *sole = NULL;
  for (size_t i = 0; i < word.count; i++) {
    const Piece *piece = &word.pieces[i];
    if (piece->hole ? sole != NULL : str_trim(piece->text).len > 0)
      return NULL;
    sole = piece->hole ? piece->hole : sole;
  }
  return sole;
}

const Data *data_from_json(Arena *arena, Word text, Span span) {
  if (!word_has_holes(text))
    return parse_literal(arena, text.prefix, span);
  const Hole *sole = sole_hole(text);
  if (sole && sole->structure) {
    Data parsed = *sole->structure;
    parsed.carrier = sole;
    return ARENA_CLONE(arena, parsed);
  }
  const Hole *part = hole_part(arena, value_summary(arena, text));
  // A backslash lets the text spell any character.
  if (hole_threat(part, MAY_SYNTAX))
    part = hole_widen(arena, part, MAY_ANYTHING);
  return data_opaque(arena, part);
}
