// What functions make of strings, and what they say about them.
#include "lint/interp/library/library.h"
#include "lint/model/columns.h"
#include "lint/programs/output/filters.h"
#include "lint/syntax/shell/split.h"

// Python raises unless the text is a number, so that is a check of it too. JavaScript gives NaN.
static const Value *to_number(Interp *interp, const LibraryRow *row, const Value *text) {
  Heap *heap = &interp->heap;
  Value number = *heap_opaque();
  number.is_number = true;
  if (has_detail(row, "raises"))
    checks_confine(heap, text->check, 0);
  return heap_with_outcome(
      heap, heap_add(heap, number),
      has_detail(row, "whole") ? outcome_new(heap, text, MAY_SPACE, MAY_ANYTHING) : (Outcome){0});
}

static Word quote_for_shell(Arena *arena, Word text, Span span) {
  if (word_is_known(text) && dangers_of_text(text.prefix) & (MAY_SYNTAX | MAY_SPACE | MAY_NEWLINE))
    return value_opaque(arena, span);
  return value_mark(arena, text, MARK_SHELL_QUOTED, 0);
}

// Each list that `list` may be gives a text of its own.
static const Value *join_items(Interp *interp, const Value *list, Str separator, bool quotes,
                               Span span) {
  Heap *heap = &interp->heap;
  list = heap_contents(heap, list);
  const Value *joined = NULL;
  Values choices = heap_choices(&list);
  for (size_t i = 0; i < choices.count; i++) {
    const Value *contents = library_contents(interp, choices.items[i], span);
    Words items = heap_item_words(heap, contents ? contents : choices.items[i]);
    VEC_EACH (Word, item, items)
      *item = quotes ? quote_for_shell(interp->arena, *item, span) : *item;
    joined =
        heap_join(heap, joined, heap_text(heap, list_text(interp->arena, items, separator, span)));
  }
  return joined;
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
static const Value *shell_words(Interp *interp, Word text, Span span) {
  Words words = library_split_words(interp, text, span);
  if (words.count == 1 && !words.items->repeats &&
      value_fields(interp->arena, *words.items).repeats)
    VEC_PUSH(interp->arena, words, value_fields(interp->arena, *words.items));
  return heap_words(&interp->heap, words);
}

// `\r?\n`, as a pattern or as its characters.
static bool is_line_end(const Value *pattern) {
  pattern = library_is_handle(pattern, "<regex>") ? pattern->receiver : pattern;
  pattern = pattern->kind == VALUE_LIST ? pattern->items.items[0] : pattern;
  return word_is_known(pattern->text) &&
         str_in(pattern->text.prefix,
                "\\r?\\n \r?\n \\n \n \\n+ [\\r\\n]+ \\r\\n|\\n \\r\\n|\\r|\\n \\r\\n|\\n|\\r");
}

// What a group matches is put among the parts.
static unsigned left_by_split(const Value *compiled) {
  Word pattern =
      compiled->kind == VALUE_LIST ? compiled->items.items[0]->text : heap_opaque()->text;
  return pattern.open || str_contains(pattern.prefix, "(")
             ? MAY_ANYTHING
             : pattern_read_regex(pattern.prefix, (RegexStyle){.perl_syntax = true}).deleted;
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
  if (has_detail(row, "lines") || (by_regex && is_line_end(pattern)))
    return (Splitting){separator, at_each, true, MAY_ONE_LINE};
  Splitting split = {separator, at_each, word_is(separator, "\n"), MAY_ANYTHING};
  if (by_regex && !split.by_lines)
    split.left = left_by_split(pattern->receiver);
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

// A compiled pattern is its text and its flags. With several lines, anchors do not hold the whole,
// so the text moves to third place, where it is read only for its groups.
static const Value *compile(Interp *interp, const Call *call, size_t flags_at) {
  const Value *pattern = call_at(interp, call, 0);
  if (library_is_handle(pattern, "<regex>") || heap_is_list(pattern))
    return pattern->kind == VALUE_LIBRARY ? pattern->receiver : pattern;
  const Value *flags = call_argument(interp, call, flags_at, "flags");
  bool is_plain = !flags || (flags->kind == VALUE_LIBRARY
                                 ? !str_contains(flags->name, ".M")
                                 : !flags->text.open && !str_contains(flags->text.prefix, "m"));
  if (!is_plain && (flags->kind == VALUE_LIBRARY || !flags->text.open)) {
    Values parts = {0};
    VEC_PUSH(interp->arena, parts, heap_opaque());
    VEC_PUSH(interp->arena, parts, flags);
    VEC_PUSH(interp->arena, parts, pattern);
    return heap_list(&interp->heap, parts);
  }
  return heap_pair(&interp->heap, is_plain ? pattern : heap_opaque(), flags ? flags : heap_empty());
}

// Python's flag is `re.S` or `re.DOTALL`, and JavaScript's `s`.
static bool has_one_line_dot(const Value *flags) {
  return flags->kind == VALUE_LIBRARY
             ? !str_contains(flags->name, ".S") && !str_contains(flags->name, ".D")
             : word_is_known(flags->text) && !flags->is_number &&
                   !str_contains(flags->text.prefix, "s");
}

// `group` is a number or a name. Zero stands for all groups.
static unsigned read_group(const Value *compiled, Str group) {
  enum { MOST_GROUPS = 99 };
  if (compiled->kind != VALUE_LIST)
    return MAY_ANYTHING;
  Word pattern = compiled->items.items[compiled->items.count > 2 ? 2 : 0]->text;
  if (!word_is_known(pattern))
    return MAY_ANYTHING;
  RegexStyle style = {.perl_syntax = true,
                      .one_line_dot =
                          compiled->items.count > 1 && has_one_line_dot(compiled->items.items[1])};
  uint64_t number = 0;
  if (!str_to_number(group, MOST_GROUPS, &number) &&
      !(number = pattern_group_number(pattern.prefix, style, group)))
    return MAY_ANYTHING;
  return pattern_read_group(pattern.prefix, style, (unsigned)number);
}

static PatternFacts read_regex(const Value *compiled, RegexStyle style, unsigned *groups) {
  Word pattern =
      compiled->kind == VALUE_LIST ? compiled->items.items[0]->text : heap_opaque()->text;
  Str regex = word_is_known(pattern) ? pattern.prefix : STR("(?");
  style.perl_syntax = true;
  *groups = read_group(compiled, STR("0"));
  return pattern_read_regex(regex, style);
}

static const Value *replaced(Interp *interp, Word text, unsigned left, const Value *replacement,
                             Span span) {
  Heap *heap = &interp->heap;
  if (replacement->kind == VALUE_FUNCTION)
    replacement = interp_call_with(
        interp, replacement, heap_text(heap, value_part(interp->arena, text, span)), NULL, span);
  Word with = heap_text_of(heap, replacement);
  // `\1` and `$1` put back a part of the text, wherever it stood.
  for (size_t i = 0; i + 1 < with.prefix.len; i++)
    if (char_in(with.prefix.data[i], "\\$") &&
        (char_is_digit(with.prefix.data[i + 1]) || char_in(with.prefix.data[i + 1], "g&<")))
      return heap_text(heap, value_part(interp->arena, text, span));
  // Fixed text that holds a placeholder is a template.
  if (!word_has_holes(text) && with.open)
    return heap_hole(heap, hole_part(interp->arena, value_summary(interp->arena, with)), span);
  return heap_text(heap, filter_replace(interp->arena, text, left, with, span));
}

// The pattern comes first, or second if the call is a method of the text.
static const Value *match(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  bool replaces = has_detail(row, "replace");
  bool text_first = has_detail(row, "method");
  const Value *subject = call_argument(interp, call, text_first ? 0 : 1U + replaces, "string");
  const Value *second = call_at(interp, call, 1);
  if (!subject)
    return NULL;
  if (has_detail(row, "glob") && word_is_known(second->text))
    second = heap_text(heap,
                       (Word){.prefix = pattern_glob_to_regex(interp->arena, second->text.prefix)});
  const Value *compiled =
      library_is_handle(second, "<regex>") && text_first ? second->receiver
      : text_first
          ? heap_pair(heap, second,
                      call->arguments.count > 2 && !replaces ? heap_opaque() : heap_empty())
          : compile(interp, call, replaces ? 4 : 2);
  unsigned groups = 0;
  PatternFacts facts = read_regex(compiled,
                                  (RegexStyle){.anchored_start = has_detail(row, "start"),
                                               .anchored_end = has_detail(row, "end")},
                                  &groups);
  Word text = heap_text_of(heap, subject);
  if (replaces)
    return replaced(interp, text,
                    call_argument(interp, call, 3, "count") ? MAY_ANYTHING : facts.deleted,
                    call_at(interp, call, 1U + text_first), call->span);
  Word part =
      value_part(interp->arena, value_confine(interp->arena, text, facts.matched), call->span);
  if (has_detail(row, "split"))
    groups = is_line_end(compiled) && call->arguments.count == 2 && !call->keywords.count
                 ? MAY_ONE_LINE
                 : MAY_ANYTHING;
  if (has_detail(row, "split") && call->arguments.count == 2 && !call->keywords.count)
    groups &= left_by_split(compiled);
  const Value *found = heap_text(heap, value_confine(interp->arena, part, groups));
  if (has_detail(row, "all") || has_detail(row, "split"))
    return heap_cell(heap, heap_many(heap, found));
  if (has_detail(row, "asserts"))
    checks_confine(heap, subject->check, facts.matched | MAY_NAME_NOTHING);
  Value result = *found;
  result.receiver = compiled;
  return heap_with_outcome(heap, heap_add(heap, result),
                           outcome_new(heap, subject, facts.matched, facts.unmatched));
}

const Value *library_group(Interp *interp, const Value *found, Word number) {
  const Value *compiled = found->receiver;
  if (!compiled || compiled->kind != VALUE_LIST || number.open)
    return found;
  Word group = value_confine(interp->arena, found->text, read_group(compiled, number.prefix));
  return checks_share(&interp->heap, heap_text(&interp->heap, group), found, number.prefix);
}

unsigned library_matched(Interp *interp, const Value *pattern) {
  unsigned groups = 0;
  return read_regex(compile(interp, &(Call){.arguments = {&pattern, 1, 0}}, 1), (RegexStyle){0},
                    &groups)
      .matched;
}

// With each `'` replaced by `'\''`, text is one word between the single quotes that the script
// puts around it. That is the same as closing them, quoting the text, and opening them again.
// So it is between double quotes, with a backslash before all that is special there.
static const Value *escaped_quotes(Interp *interp, Word text, Str quote, Span span) {
  WordBuilder escaped = {.arena = interp->arena};
  word_add_literal(&escaped, quote, span);
  word_add_hole(&escaped,
                hole_mark(interp->arena, value_summary(interp->arena, text), MARK_SHELL_QUOTED, 0),
                span);
  word_add_literal(&escaped, quote, span);
  return heap_text(&interp->heap, word_finish(&escaped, span));
}

// One set of characters, with the four that a shell acts on between double quotes.
static bool is_set_of_specials(Str regex) {
  regex = str_consume(&regex, "(") ? str_slice(regex, 0, regex.len - 1) : regex;
  return str_consume(&regex, "[") && str_at(regex, 0) != '^' &&
         str_find_char(regex, ']') == regex.len - 1 && str_contains(regex, "\"") &&
         str_contains(regex, "$") && str_contains(regex, "`") && str_contains(regex, "\\\\");
}

static const Value *replace(Interp *interp, const LibraryRow *row, Word text, const Call *call) {
  const Value *pattern = call_at(interp, call, 1);
  unsigned groups = 0;
  unsigned left = MAY_ANYTHING;
  bool takes_quotes = false;
  bool takes_specials = false;
  if (library_is_handle(pattern, "<regex>") && pattern->receiver->kind == VALUE_LIST) {
    if (str_contains(pattern->receiver->items.items[1]->text.prefix, "g")) {
      left = read_regex(pattern->receiver, (RegexStyle){0}, &groups).deleted;
      takes_quotes = word_is(pattern->receiver->items.items[0]->text, "'");
      takes_specials = is_set_of_specials(pattern->receiver->items.items[0]->text.prefix);
    }
  } else if (has_detail(row, "all") && call->arguments.count == 3 && word_is_known(pattern->text)) {
    left = pattern_read_literal(interp->arena, pattern->text.prefix, false).deleted;
    takes_quotes = word_is(pattern->text, "'");
  }
  Word before = {0};
  Word after = {0};
  const Value *replacement = call_at(interp, call, 2);
  // A template that cannot be seen is taken to begin with text of its own.
  if (word_trust(text) == TRUST_UNKNOWN && str_at(pattern->text.prefix, 0) == '{' &&
      str_ends_with(pattern->text.prefix, "}"))
    replacement = heap_confine(&interp->heap, replacement, ~(unsigned)MAY_LEAD);
  if (takes_quotes && word_has_holes(text) &&
      (word_is(replacement->text, "'\\''") || word_is(replacement->text, "'\"'\"'")))
    return escaped_quotes(interp, text, STR("'"), call->span);
  if (takes_specials && word_has_holes(text) && str_in(replacement->text.prefix, "\\$& \\$1"))
    return escaped_quotes(interp, text, STR("\""), call->span);
  if (replacement->kind == VALUE_FUNCTION || word_has_holes(text) || !pattern->text.prefix.len ||
      pattern->text.open || !word_cut(interp->arena, text, pattern->text.prefix, &before, &after))
    return replaced(interp, text, left, replacement, call->span);
  WordBuilder filled = {.arena = interp->arena};
  word_add_word(&filled, before);
  word_add_splice(&filled, heap_text_of(&interp->heap, replacement), call->span);
  word_add_word(&filled, after);
  return heap_text(&interp->heap, word_finish(&filled, call->span));
}

// With one character removed from a text, a test of what is left is one of the text, but for that
// character: `name.replace("-", "").isalnum()`.
static const Value *noting_removal(Interp *interp, const Value *left, const Call *call) {
  const Value *whole = call_at(interp, call, 0);
  Word removed = call_at(interp, call, 1)->text;
  if (!whole->check || removed.open || removed.prefix.len != 1 ||
      call_at(interp, call, 2)->kind != VALUE_TEXT || !word_is(call_at(interp, call, 2)->text, ""))
    return left;
  Value original = whole->receiver && whole->receiver->kind == VALUE_CHECK
                       ? *whole->receiver
                       : (Value){.kind = VALUE_CHECK, .check = whole->check};
  original.allowed |= dangers_of_text(removed.prefix);
  Value noted = *left;
  noted.receiver = heap_add(&interp->heap, original);
  return heap_add(&interp->heap, noted);
}

static Outcome is_made_of(Interp *interp, const Value *text, unsigned allowed) {
  Outcome outcome = outcome_new(&interp->heap, text, allowed, MAY_ANYTHING);
  const Value *original = text->receiver;
  return original && original->kind == VALUE_CHECK
             ? outcome_and(
                   interp->arena, outcome,
                   outcome_new(&interp->heap, original, allowed | original->allowed, MAY_ANYTHING))
             : outcome;
}

static Outcome starts_with(Interp *interp, const Value *text, const Value *prefixes) {
  Words choices = heap_is_list(prefixes) ? heap_item_words(&interp->heap, prefixes)
                                         : (Words){(Word *)&prefixes->text, 1, 0};
  unsigned matched = 0;
  unsigned unmatched = MAY_ANYTHING;
  VEC_EACH (const Word, choice, choices) {
    PatternFacts facts = pattern_read_literal(interp->arena, choice->prefix, true);
    matched |= facts.matched;
    unmatched &= word_is_known(*choice) ? facts.unmatched : MAY_ANYTHING;
  }
  return outcome_new(&interp->heap, text, matched, unmatched);
}

static const Value *stripped(Interp *interp, const Value *text, const Call *call) {
  // A check of the first character may have seen a space.
  unsigned checked = checks_allowed(&interp->heap, text->check) & (MAY_LEAD_DASH | MAY_SPACE);
  bool is_indented = text->check && text->text.prefix.len && !str_trim(text->text.prefix).len;
  if (call->arguments.count < 2 && checked != MAY_SPACE && !is_indented)
    return text;
  const Value *part = heap_part(&interp->heap, text, call->span);
  return str_contains(call_text(interp, call, 1, NULL).prefix, "-")
             ? heap_confine(&interp->heap, part, ~(unsigned)MAY_LEAD_DASH)
             : part;
}

static bool are_closed_types(Interp *interp, const Value *types) {
  Values items = heap_is_list(types) ? heap_items(&interp->heap, types) : (Values){&types, 1, 0};
  VEC_EACH (const Value *, type, items)
    if ((*type)->kind != VALUE_LIBRARY || !library_is_closed_type((*type)->name))
      return false;
  return true;
}

static const Value *check_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *first = call_at(interp, call, 0);
  const Value *second = call_at(interp, call, 1);
  switch (row->effect) {
  case LIBRARY_EFFECT_NUMBER:
    return to_number(interp, row, first);
  case LIBRARY_EFFECT_IS:
    if (has_detail(row, "file"))
      return heap_truth(heap, outcome_exists(heap, first));
    if (has_detail(row, "type") && !are_closed_types(interp, second))
      return heap_opaque();
    if (first->is_number && !first->check)
      return heap_truth(heap, heap_outcome(first));
    return heap_truth(heap,
                      is_made_of(interp, first, has_detail(row, "letters") ? MAY_LETTERS : 0));
  case LIBRARY_EFFECT_IS_NOT_NUMBER:
    return heap_truth(heap, outcome_not(first->is_number
                                            ? heap_outcome(first)
                                            : outcome_new(heap, first, MAY_SPACE, MAY_ANYTHING)));
  case LIBRARY_EFFECT_STARTS_WITH:
    return heap_truth(heap, starts_with(interp, first, second));
  case LIBRARY_EFFECT_CONTAINS: {
    const Value *found = heap_truth(heap, interp_contains(interp, first, second));
    // An index is false only at the start, so it says something only in a comparison.
    return has_detail(row, "index") ? heap_add(heap, (Value){.kind = VALUE_TEXT,
                                                             .is_number = true,
                                                             .text = heap_opaque()->text,
                                                             .receiver = found})
                                    : found;
  }
  case LIBRARY_EFFECT_COMPILE:
    return library_handle(interp, "<regex>", compile(interp, call, 1));
  case LIBRARY_EFFECT_MATCH:
    return match(interp, row, call);
  default:
    return path_effects(interp, row, call);
  }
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

const Value *text_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  if (row->effect < LIBRARY_EFFECT_TEXT || row->effect > LIBRARY_EFFECT_MATCH)
    return NULL;
  Heap *heap = &interp->heap;
  Arena *arena = interp->arena;
  const Value *first = call_at(interp, call, 0);
  Word text = heap_text_of(heap, first);
  switch (row->effect) {
  case LIBRARY_EFFECT_TEXT:
    if (has_detail(row, "group") && call->arguments.count > 2)
      return heap_many(heap, heap_part(heap, first, call->span));
    if (has_detail(row, "group") && call->arguments.count == 2)
      first = library_group(interp, first, call_at(interp, call, 1)->text);
    if (str_in(str_from(row->detail), "encoding decoding") &&
        str_in(call_at(interp, call, 1)->text.prefix, "base64 base64url hex"))
      return (has_detail(row, "encoding") ? encoded : library_decoded)(interp, first, call->span);
    return first->kind == VALUE_TEXT ? heap_with_outcome(heap, first, (Outcome){0})
                                     : heap_text(heap, text);
  case LIBRARY_EFFECT_QUOTE:
    return heap_is_list(first) ? join_items(interp, first, STR(" "), true, call->span)
                               : heap_text(heap, quote_for_shell(arena, text, call->span));
  case LIBRARY_EFFECT_SHELL_WORDS:
    return heap_cell(heap, shell_words(interp, text, call->span));
  case LIBRARY_EFFECT_ENCODE:
    return encoded(interp, first, call->span);
  case LIBRARY_EFFECT_DUMP:
    return library_json(interp, first, call->span);
  case LIBRARY_EFFECT_DECODE:
    return library_decoded(interp, first, call->span);
  case LIBRARY_EFFECT_FORMAT:
    return word_has_holes(text) && !text.prefix.len ? NULL : string_format(interp, text, call);
  case LIBRARY_EFFECT_PERCENT:
    return string_percent(interp, text, heap_skip(heap, heap_list(heap, call->arguments), 1),
                          call->span);
  case LIBRARY_EFFECT_JOIN:
    return heap_is_list(first) || has_detail(row, "list")
               ? join_items(interp, first,
                            call->arguments.count > 1 ? call_text(interp, call, 1, NULL).prefix
                                                      : STR(","),
                            false, call->span)
               : join_items(interp, call_at(interp, call, 1), text.prefix, false, call->span);
  case LIBRARY_EFFECT_SPLIT:
    return split_text(interp, row, text, call);
  case LIBRARY_EFFECT_REPLACE:
    return noting_removal(interp, replace(interp, row, text, call), call);
  case LIBRARY_EFFECT_STRIP:
    return stripped(interp, first, call);
  default:
    return check_effects(interp, row, call);
  }
}
