// What functions make of strings: joining, splitting, quoting and encoding.
#include "lint/interp/library/library.h"
#include "lint/model/columns.h"
#include "lint/programs/output/filters.h"
#include "lint/syntax/shell/split.h"

// Each list that `list` may be gives a text of its own.
static const Value *join_items(Interp *interp, const Value *list, Str separator, bool quotes,
                               Span span) {
  Heap *heap = &interp->heap;
  const Value *whole = heap_origin(heap, list);
  if (whole && whole->kind == VALUE_TEXT && filter_is_escaped_quote((Word){.prefix = separator}))
    return heap_text(heap, filter_escaped(interp->arena, whole->text, STR("'"), span));
  list = heap_contents(heap, list);
  const Value *joined = NULL;
  Values choices = heap_choices(&list);
  for (size_t i = 0; i < choices.count; i++) {
    const Value *contents = library_contents(interp, choices.items[i], span);
    Words items = heap_item_words(heap, contents ? contents : choices.items[i]);
    VEC_EACH (Word, item, items)
      *item = quotes ? value_quoted(interp->arena, *item, false) : *item;
    joined =
        heap_join(heap, joined, heap_text(heap, list_text(interp->arena, items, separator, span)));
  }
  return joined;
}

// The separator comes first, or else the list. .NET also takes the items one by one.
static const Value *join(Interp *interp, const LibraryRow *row, const Call *call) {
  bool list_first = heap_is_list(call_at(interp, call, 0)) || has_detail(row, "list");
  const Value *list = !list_first && call->arguments.count > 2
                          ? heap_list(&interp->heap, call_from(call, 1).arguments)
                          : call_at(interp, call, !list_first);
  Word separator = call->arguments.count > 1 ? call_text(interp, call, list_first, NULL)
                                             : (Word){.prefix = STR(",")};
  const Value *joined = join_items(interp, list, separator.prefix, false, call->span);
  if (word_trust(separator) <= TRUST_UNKNOWN)
    return joined;
  // After an empty item, the separator comes first.
  joined = string_concat(interp, joined, STR(""), call_at(interp, call, list_first), call->span);
  return joined->text.prefix.len ? joined : heap_part(&interp->heap, joined, call->span);
}

// A value in the string is cut at its own spaces, unless it was quoted.
Words library_split_words(Interp *interp, Word text, Span span) {
  // The quotes go.
  text = word_marks(text) & MARK_LITERAL ? value_mark(interp->arena, text, 0, MARK_LITERAL) : text;
  Split split = shell_split(interp->arena, text);
  if (split.obstacle || split.stages.count != 1)
    return list_of_many(interp->arena, value_part(interp->arena, text, span));
  Words words = split.stages.items[0].words;
  VEC_EACH (Word, word, words) {
    WordBuilder pieces = {.arena = interp->arena};
    for (size_t i = 0; i < word->count; i++) {
      Piece piece = word->pieces[i];
      piece.splits = piece.hole && !(piece.hole->marks & MARK_SHELL_QUOTED);
      piece.hole = hole_mark(interp->arena, piece.hole, 0, MARK_SHELL_QUOTED);
      word_add_piece(&pieces, piece);
    }
    *word = word_finish(&pieces, word->span);
  }
  return words;
}

// A whole line of words has more than its first, which a check of that one says nothing of.
static const Value *shell_words(Interp *interp, const Value *line, Span span) {
  Heap *heap = &interp->heap;
  Words words = library_split_words(interp, heap_text_of(heap, line), span);
  Word rest = words.count == 1 && !words.items->repeats ? value_fields(interp->arena, *words.items)
                                                        : (Word){0};
  return rest.repeats
             ? heap_pair(heap,
                         checks_share(heap, heap_text(heap, *words.items), line, STR("first word")),
                         heap_text(heap, rest))
             : heap_words(heap, words);
}

// The trusted columns that the text begins with, and then `rest`.
static const Value *with_columns(Interp *interp, Word text, Separators separators,
                                 const Value *rest, size_t most, Span span) {
  Values fields = {0};
  for (const Hole *column;
       fields.count < most &&
       (column = columns_trusted(interp->arena, text, separators, fields.count));)
    VEC_PUSH(interp->arena, fields, heap_hole(&interp->heap, column, span));
  VEC_PUSH(interp->arena, fields, rest);
  return fields.count > 1 ? heap_list(&interp->heap, fields) : NULL;
}

typedef struct {
  Word separator;
  bool at_each; // with no limit
  bool by_lines;
  unsigned left; // what a part may still hold
} Splitting;

static Splitting splitting_of(Interp *interp, const LibraryRow *row, const Call *call) {
  const Value *pattern = call_at(interp, call, 1);
  Word separator = call_text(interp, call, 1, "sep");
  bool at_each = has_detail(row, "each") && call->arguments.count < 3 && !call->keywords.count;
  bool by_regex = at_each && library_is_handle(pattern, "<regex>");
  if (has_detail(row, "lines") || (by_regex && library_is_line_end(interp, pattern)))
    return (Splitting){separator, at_each, true, MAY_ONE_LINE};
  Splitting split = {separator, at_each, word_is(separator, "\n"), MAY_ANYTHING};
  if (by_regex)
    split.left = library_left_by_split(interp, pattern);
  else if (at_each && !separator.count)
    split.left = ~(unsigned)(MAY_SPACE | MAY_NEWLINE);
  else if (at_each && !separator.open)
    split.left = pattern_read_literal(interp->arena, separator.prefix, false).deleted;
  return split;
}

static const Value *split_text(Interp *interp, const LibraryRow *row, Word text, const Call *call) {
  Heap *heap = &interp->heap;
  Arena *arena = interp->arena;
  Splitting split = splitting_of(interp, row, call);
  Word separator = split.separator;
  if (split.at_each && (call->arguments.count == 1 || word_is(separator, " ")) && text.prefix.len)
    return heap_cell(heap, heap_words(heap, library_split_words(interp, text, call->span)));
  const Hole *whole = value_summary(arena, text);
  bool has_line_starts = whole->marks & MARK_FIXED_LINE_STARTS ||
                         (text.count == 1 && text.open && text.pieces->hole->line_start);
  Word part = value_confine(
      arena, (split.by_lines && has_line_starts ? value_line : value_part)(arena, text, call->span),
      split.left);
  const Value *fields = heap_many(heap, heap_text(heap, part));
  if (split.by_lines)
    return heap_cell(heap, fields);
  if (split.at_each && word_is(separator, "'") && text.open)
    return heap_cell_from(heap, fields, heap_text(heap, text));
  if (has_detail(row, "each") && !separator.open && separator.prefix.len <= 1 &&
      whole->trust > TRUST_UNKNOWN) {
    // With a limit, the last part holds the rest of the text.
    size_t most = split.at_each ? SIZE_MAX : !word_is(call_text(interp, call, 2, "maxsplit"), "0");
    const Value *columns =
        with_columns(interp, text, separator.count ? (Separators){separator.prefix, false} : BLANKS,
                     fields->items.items[0], most, call->span);
    if (columns)
      return heap_cell(heap, columns);
  }
  // The first field begins as the text does.
  if (separator.prefix.len && !text.prefix.len && !hole_threat(whole, MAY_LEAD))
    fields = heap_pair(heap, heap_text(heap, value_confine(arena, part, ~(unsigned)MAY_LEAD)),
                       fields->items.items[0]);
  return heap_cell(heap, fields);
}

static const Value *stripped(Interp *interp, const Value *text, const Call *call) {
  // A check of the first character may have seen a space.
  unsigned checked = checks_allowed(&interp->heap, text->check) & (MAY_LEAD_DASH | MAY_SPACE);
  // So may a replacement that took the dashes off.
  const Hole *start = text->check && !text->text.prefix.len ? text->text.pieces->hole : NULL;
  if (start && (start->may & (MAY_LEAD | MAY_SPACE)) == (MAY_LEAD_SIGIL | MAY_SPACE))
    checked = MAY_SPACE;
  bool is_indented = text->check && text->text.prefix.len && !str_trim(text->text.prefix).len;
  if (call->arguments.count < 2 && checked != MAY_SPACE && !is_indented)
    return text;
  const Value *part = heap_part(&interp->heap, text, call->span);
  return str_contains(call_text(interp, call, 1, NULL).prefix, "-")
             ? heap_confine(&interp->heap, part, ~(unsigned)MAY_LEAD_DASH)
             : part;
}

static const Value *address_parts(Heap *heap, const Value *address, Span span) {
  const Value *parts = heap_part(heap, address, span);
  checks_note_start(checks_share(heap, heap_part(heap, address, span), parts, STR("scheme")),
                    address);
  return parts;
}

static const Value *encoded(Interp *interp, const Value *text, Span span) {
  return heap_confine(&interp->heap, heap_part(&interp->heap, text, span),
                      MAY_LETTERS | MAY_DASH | MAY_LEAD_DASH | MAY_SLASH);
}

const Value *library_decoded(Interp *interp, const Value *text, Span span) {
  Arena *arena = interp->arena;
  const Hole *whole = value_summary(arena, heap_text_of(&interp->heap, text));
  const Hole *hole = hole_part(arena, whole);
  if (!hole->structure && !whole->structure)
    return heap_hole(&interp->heap,
                     hole_widen(arena, hole, hole_threat(hole, MAY_LETTERS) ? MAY_ANYTHING : 0),
                     span);
  return whole->marks & MARK_LITERAL
             ? heap_hole(&interp->heap, hole_mark(arena, whole, 0, MARK_LITERAL), span)
             : text;
}

static const Value *chosen_groups(Interp *interp, const Call *call) {
  Values groups = {0};
  for (size_t i = 1; i < call->arguments.count; i++)
    VEC_PUSH(
        interp->heap.scratch, groups,
        index_read(interp, call_at(interp, call, 0), call_text(interp, call, i, NULL), call->span));
  return heap_list(&interp->heap, groups);
}

// JSON is the same without its byte-order mark.
static bool removes_mark(Interp *interp, const LibraryRow *row, const Call *call) {
  Word pattern = library_pattern(interp, call_at(interp, call, 1));
  Str mark = pattern.open ? STR("") : pattern.prefix;
  str_consume(&mark, "^");
  return (row->effect == LIBRARY_EFFECT_STRIP ||
          (row->effect == LIBRARY_EFFECT_REPLACE && word_is(call_at(interp, call, 2)->text, ""))) &&
         (str_is(mark, "\xEF\xBB\xBF") || str_equals_nocase(mark, STR("\\ufeff")));
}

const Value *text_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  // The name under which each function takes its text is not known, unless no other is given.
  bool is_by_name =
      !call->arguments.count && call->keywords.count && row->effect < LIBRARY_EFFECT_FRESH;
  if (row->effect < LIBRARY_EFFECT_TEXT || row->effect > LIBRARY_EFFECT_MATCH ||
      (is_by_name && call->keywords.count > 1))
    return NULL;
  Call by_place = {.span = call->span, .name = call->name};
  if (is_by_name) {
    call_add(interp, &by_place, call->keywords.items->value, call->span);
    call = &by_place;
  }
  Heap *heap = &interp->heap;
  Arena *arena = interp->arena;
  const Value *first = call_at(interp, call, 0);
  Word text = heap_text_of(heap, first);
  if (heap_is_json(first) && removes_mark(interp, row, call))
    return first;
  switch (row->effect) {
  case LIBRARY_EFFECT_TEXT:
    if (str_in(str_from(row->detail), "upper lower") && first->kind == VALUE_TEXT && text.count &&
        !word_has_holes(text))
      return library_literal(interp,
                             (has_detail(row, "upper") ? str_upper : str_lower)(arena, text.prefix),
                             call->span);
    first = string_of(interp, first, call->span);
    if (has_detail(row, "joins") && heap_is_list(first) && call->arguments.count == 1)
      return join_items(interp, first, STR(""), false, call->span);
    if (has_detail(row, "group") && call->arguments.count > 2)
      return chosen_groups(interp, call);
    if (has_detail(row, "group") && heap_is_match(first))
      first = call->arguments.count == 2
                  ? index_look_up(interp, first, call_at(interp, call, 1), false, call->span)
                  : library_group(interp, first, (Word){.prefix = STR("0")});
    if (str_in(str_from(row->detail), "encoding decoding") &&
        str_in(call_at(interp, call, 1)->text.prefix, "base64 base64url hex"))
      return (has_detail(row, "encoding") ? encoded : library_decoded)(interp, first, call->span);
    return first->kind == VALUE_TEXT ? heap_with_outcome(heap, first, (Outcome){0})
                                     : heap_text(heap, heap_text_of(heap, first));
  case LIBRARY_EFFECT_QUOTE:
    return heap_is_list(first) ? join_items(interp, first, STR(" "), true, call->span)
                               : heap_text(heap, value_quoted(arena, text, false));
  case LIBRARY_EFFECT_SHELL_WORDS:
    return heap_cell(heap, shell_words(interp, first, call->span));
  case LIBRARY_EFFECT_ENCODE:
    return encoded(interp, first, call->span);
  case LIBRARY_EFFECT_DUMP:
    return library_json(interp, first, call->span);
  case LIBRARY_EFFECT_DECODE:
    return library_decoded(interp, first, call->span);
  case LIBRARY_EFFECT_FORMAT:
    return string_fill(interp, call, NULL);
  case LIBRARY_EFFECT_PERCENT:
    return string_fill(interp, call, heap_skip(heap, heap_list(heap, call->arguments), 1));
  case LIBRARY_EFFECT_JOIN:
    return join(interp, row, call);
  case LIBRARY_EFFECT_SPLIT:
    return split_text(interp, row, text, call);
  case LIBRARY_EFFECT_ADDRESS:
    // A second argument is the scheme of an address that has none.
    return call->arguments.count + call->keywords.count == 1
               ? address_parts(heap, first, call->span)
               : NULL;
  case LIBRARY_EFFECT_STRIP:
    return stripped(interp, first, call);
  case LIBRARY_EFFECT_REPLACE:
  case LIBRARY_EFFECT_COMPILE:
  case LIBRARY_EFFECT_MATCH:
    return pattern_effects(interp, row, call);
  default: {
    const Value *said = predicate_effects(interp, row, call);
    return said ? said : path_effects(interp, row, call);
  }
  }
}
