// String literals, and the ways to put a value in one: interpolation, `+`, `%` and `format`. Each
// marks what it puts there as spliced.
#include "lint/interp/library/library.h"
#include "lint/syntax/escapes.h"

static void add_escaped(WordBuilder *text, Piece piece, bool is_raw, bool is_template,
                        bool escapes_any) {
  Str rest = piece.text;
  if ((is_raw || str_find_char(rest, '\\') == STR_NOT_FOUND) &&
      !(is_template && str_contains_any(rest, "{}"))) {
    word_add_piece(text, piece);
    return;
  }
  for (size_t at = 0; at <= rest.len;) {
    char byte = 0;
    Str here = str_skip(rest, at);
    size_t length = is_raw ? 0 : str_starts_with(here, "\\\n") ? 2 : escape_decode(here, &byte);
    if (is_template && (str_starts_with(here, "{{") || str_starts_with(here, "}}"))) {
      length = 2;
      byte = here.data[0];
    }
    if (!length && !is_raw && escapes_any && here.len > 1 && here.data[0] == '\\' &&
        !char_is_name(here.data[1]) && !char_is_space(here.data[1])) {
      length = 2;
      byte = here.data[1];
    }
    if (!length && at++ < rest.len)
      continue;
    piece.text = str_slice(rest, 0, at);
    if (piece.home && piece.text.len)
      piece.span = text_span_of(piece.home, piece.text);
    word_add_piece(text, piece);
    if (byte)
      word_add_literal(text, str_copy(text->arena, (Str){&byte, 1}),
                       piece.home ? text_span_of(piece.home, str_slice(here, 0, length))
                                  : piece.span);
    if (!length)
      return;
    rest = str_skip(here, length);
    at = 0;
  }
}

static void add_content(Interp *interp, WordBuilder *text, const Node *content) {
  uint32_t start = content->start;
  for (Piece piece; masked_next(&interp->unit->script, &start, content->end, &piece);) {
    if (piece.hole)
      word_add_piece(text, piece);
    else
      add_escaped(text, piece, content->quoting < QUOTING_ESCAPES,
                  content->quoting == QUOTING_TEMPLATE,
                  interp_has_trait(interp, TRAIT_ESCAPES_ANY));
  }
}

const Value *string_of(Interp *interp, const Value *value, Span span) {
  const char *name = interp->dialect->to_text;
  const Value *writer =
      name && value->kind == VALUE_OBJECT ? member_find(interp, value, str_from(name)) : NULL;
  return writer && writer->kind == VALUE_FUNCTION
             ? interp_call(interp, writer, &(Call){.span = span})
             : value;
}

// A specification that ends in a number's type takes nothing but numbers.
static void add_formatted(Interp *interp, WordBuilder *text, const Value *value, Str specification,
                          Span span) {
  bool is_number =
      specification.len && char_in(specification.data[specification.len - 1], "bdeEfFgGinoxX%");
  word_add_splice(text,
                  is_number || !value ? value_opaque(interp->arena, span)
                                      : heap_text_of(&interp->heap, string_of(interp, value, span)),
                  span);
}

// `verbose ? "-v " : ""`, whose summary would hide that the next word begins after it.
static bool is_optional_word(const Value *value) {
  enum { LONGEST = 64, MOST_PIECES = 4 };
  bool ends_word = false;
  for (size_t i = 0; value->kind == VALUE_TEXT && i < value->alternatives.count; i++) {
    Word text = value->alternatives.items[i];
    if (text.count > MOST_PIECES || text.prefix.len > LONGEST)
      return false;
    ends_word = ends_word || str_ends_with(text.prefix, " ");
  }
  return ends_word && !value->check;
}

bool string_chooses_script(const Value *value) {
  for (size_t i = 0; value->kind == VALUE_TEXT && !value->check && i < value->alternatives.count;
       i++)
    if (word_is_known(value->alternatives.items[i]) &&
        language_of_file(value->alternatives.items[i].prefix, STR("")))
      return true;
  return false;
}

// A text for each alternative of `middle`.
static const Value *around(Interp *interp, Word head, const Value *middle, Span place, Word tail) {
  const Value *any = NULL;
  VEC_EACH (const Word, alternative, middle->alternatives) {
    WordBuilder text = {.arena = interp->arena};
    word_add_word(&text, head);
    word_add_splice(&text, *alternative, place);
    word_add_word(&text, tail);
    any = heap_join(&interp->heap, any, heap_text(&interp->heap, word_finish(&text, tail.span)));
  }
  return any;
}

const Value *evaluate_string(Interp *interp, const Node *node) {
  WordBuilder text = {.arena = interp->arena};
  WordBuilder head = text;
  const Value *optional = NULL;
  Span place = {0};
  NODE_EACH (part, node->children) {
    if (part->kind == NODE_TEXT) {
      add_content(interp, &text, part);
      continue;
    }
    Span span = interp_span(interp, part);
    if (part->kind == NODE_CONSTANT) {
      word_add_literal(&text, part->text, span);
      continue;
    }
    bool has_format = part->kind == NODE_FORMAT;
    const Value *value = interp_evaluate(interp, has_format ? part->children : part);
    if (!optional && (is_optional_word(value) || string_chooses_script(value))) {
      head = text;
      text = (WordBuilder){.arena = interp->arena};
      optional = value;
      place = span;
    } else {
      add_formatted(interp, &text, value, has_format ? part->text : STR(""), span);
    }
  }
  Word last = word_finish(&text, interp_span(interp, node));
  return optional ? around(interp, word_finish(&head, last.span), optional, place, last)
                  : heap_text(&interp->heap, last);
}

const Value *string_concat(Interp *interp, const Value *left, Str between, const Value *right,
                           Span span) {
  WordBuilder text = {.arena = interp->arena};
  word_add_word(&text, heap_text_of(&interp->heap, string_of(interp, left, span)));
  word_add_literal(&text, between, span);
  if (string_chooses_script(right))
    return around(interp, value_bounded(interp->arena, word_finish(&text, span)), right, span,
                  (Word){.span = span});
  word_add_word(&text, heap_text_of(&interp->heap, string_of(interp, right, span)));
  // Bounded here already, since a long chain of `+` copies what it has at each step.
  return heap_text(&interp->heap, value_bounded(interp->arena, word_finish(&text, span)));
}

// Copies the literal text of `piece` up to its next `marker` into `text`. False if there is none.
static bool copy_until(WordBuilder *text, Piece *piece, char marker) {
  size_t at = piece->hole ? STR_NOT_FOUND : str_find_char(piece->text, marker);
  Piece before = *piece;
  before.text = str_slice(piece->text, 0, at);
  word_add_piece(text, before);
  piece->text = str_skip(piece->text, before.text.len);
  return at != STR_NOT_FOUND;
}

static Span field_span(const Piece *piece, size_t length) {
  return piece->home ? text_span_of(piece->home, str_slice(piece->text, 0, length)) : piece->span;
}

static const Value *string_percent(Interp *interp, Word format, const Value *values, Span span) {
  WordBuilder text = {.arena = interp->arena};
  size_t used = 0;
  for (size_t i = 0; i < format.count; i++) {
    for (Piece piece = format.pieces[i]; copy_until(&text, &piece, '%');) {
      size_t close =
          str_at(piece.text, 1) == '(' ? str_find_char(str_slice(piece.text, 0, 80), ')') : 0;
      size_t length = close == STR_NOT_FOUND ? 1 : close + 1;
      while (char_in(str_at(piece.text, length), "-+ #.0123456789"))
        length++;
      Str specification = str_slice(piece.text, 0, ++length);
      Span field = field_span(&piece, length);
      if (str_is(specification, "%%"))
        word_add_literal(&text, STR("%"), field);
      else if (close)
        add_formatted(
            interp, &text,
            index_read(interp, values, (Word){.prefix = str_slice(piece.text, 2, close)}, field),
            specification, field);
      else
        add_formatted(interp, &text,
                      heap_is_list(values)
                          ? heap_item(&interp->heap, heap_items(&interp->heap, values), used++)
                          : values,
                      specification, field);
      piece.text = str_skip(piece.text, length);
    }
  }
  return heap_text(&interp->heap, word_finish(&text, span));
}

static const Value *format_argument(Interp *interp, const Call *call, Str field, size_t *used,
                                    Span span) {
  size_t length = 0;
  while (char_is_name(str_at(field, length)))
    length++;
  uint64_t index = *used;
  *used += !length;
  const Value *value = NULL;
  if (!length || str_to_number(str_slice(field, 0, length), UINT32_MAX, &index))
    value = call_argument(interp, call, index + 1, NULL);
  else
    value = call_argument(interp, call, SIZE_MAX,
                          str_terminated(interp->arena, str_slice(field, 0, length)));
  if (!value && length && call->spread)
    value = member_read(interp, call->spread, str_slice(field, 0, length), span);
  if (value && char_in(str_at(field, length), ".["))
    return heap_part(&interp->heap, value, span);
  return value;
}

static const Value *string_format(Interp *interp, Word format, const Call *call) {
  WordBuilder text = {.arena = interp->arena};
  size_t used = 0;
  for (size_t i = 0; i < format.count; i++) {
    for (Piece piece = format.pieces[i]; copy_until(&text, &piece, '{');) {
      size_t close = str_find_char(str_slice(piece.text, 0, 80), '}');
      size_t length = str_at(piece.text, 1) == '{' || close == STR_NOT_FOUND ? 0 : close + 1;
      Span span = field_span(&piece, length ? length : 1);
      Str field = str_slice(piece.text, 1, close);
      if (length)
        add_formatted(interp, &text, format_argument(interp, call, field, &used, span),
                      str_skip(field, str_find_char(field, ':')), span);
      else
        word_add_literal(&text, STR("{"), span);
      piece.text = str_skip(piece.text, length ? length : 1 + (str_at(piece.text, 1) == '{'));
    }
  }
  return heap_text(&interp->heap, word_finish(&text, call->span));
}

const Value *string_fill(Interp *interp, const Call *call, const Value *values) {
  const Value *first = call_at(interp, call, 0);
  Word whole = heap_text_of(&interp->heap, first);
  Words formats = first->kind == VALUE_TEXT ? heap_alternatives(first) : (Words){&whole, 1, 0};
  const Value *any = NULL;
  VEC_EACH (const Word, format, formats) {
    bool has_fields = !values && !word_has_holes(*format);
    for (size_t i = 0; i < format->count; i++)
      has_fields |=
          !format->pieces[i].hole && str_contains(format->pieces[i].text, values ? "%" : "{");
    any = heap_join(&interp->heap, any,
                    has_fields && values ? string_percent(interp, *format, values, call->span)
                    : has_fields         ? string_format(interp, *format, call)
                    : values && values->is_number ? heap_opaque() // a remainder
                                                  : call_derived(interp, call));
  }
  return any;
}
