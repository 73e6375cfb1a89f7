// Regular expressions, and replacing a part of a string.
#include "lint/interp/library/library.h"
#include "lint/programs/output/filters.h"

typedef struct {
  Word text; // open if it, or a flag, is not known
  Str flags; // as JavaScript's letters. The library's table spells Python's so
} Regex;

// A compiled pattern is made from the pair of its text and its flags. `flags` may be null.
static Regex regex_of(Interp *interp, const Value *pattern, const Value *flags) {
  pattern = library_is_handle(pattern, "<regex>") ? pattern->receiver : pattern;
  if (pattern->kind == VALUE_LIST && pattern->items.count == 2)
    return (Regex){pattern->items.items[0]->text, pattern->items.items[1]->text.prefix};
  // Only JavaScript's `undefined` stands for no flags.
  if (!flags || word_is(flags->text, "0") ||
      (flags->kind == VALUE_NONE && interp_has_trait(interp, TRAIT_UNICODE_FLAG)))
    flags = heap_empty();
  Regex regex = {pattern->text, flags->text.prefix};
  // .NET's options are names. Any may be the one by which a dot matches a line end.
  if (regex.flags.len && interp_has_trait(interp, TRAIT_IGNORES_CASE))
    regex.flags = pattern_may_be_multiline(interp->arena, regex.flags) ? STR("ms") : STR("s");
  // Without JavaScript's `u`, `\p{L}` is those very characters.
  bool lacks_properties =
      interp_has_trait(interp, TRAIT_UNICODE_FLAG) && !str_contains(regex.flags, "u") &&
      (str_contains(regex.text.prefix, "\\p{") || str_contains(regex.text.prefix, "\\P{"));
  if (pattern->kind != VALUE_TEXT || regex.text.open || flags->kind != VALUE_TEXT ||
      flags->text.open || flags->is_number || lacks_properties)
    regex.text = heap_opaque()->text;
  else if (str_contains(regex.flags, "x"))
    regex.text = word_literal(
        interp->arena, pattern_without_layout(interp->arena, regex.text.prefix), regex.text.span);
  return regex;
}

Word library_pattern(Interp *interp, const Value *pattern) {
  return regex_of(interp, pattern, NULL).text;
}

bool library_is_line_end(Interp *interp, const Value *pattern) {
  Word text = library_pattern(interp, pattern);
  return word_is_known(text) &&
         str_in(text.prefix,
                "\\r?\\n \r?\n \\n \n \\n+ [\\r\\n]+ \\r\\n|\\n \\r\\n|\\r|\\n \\r\\n|\\n|\\r");
}

// What has been read of a pattern: one in a loop or a helper is used many times.
typedef struct {
  const PatternFacts *facts[2][2]; // by its anchors
  Map groups[2];                   // by what a dot matches
} RegexReading;

// Null if the pattern cannot be read.
static RegexReading *reading_of(Interp *interp, Word pattern) {
  if (pattern.open || pattern.prefix.len > LONGEST_PATTERN)
    return NULL;
  RegexReading *reading = map_get(&interp->patterns, pattern.prefix);
  reading = reading ? reading : ARENA_NEW(interp->arena, RegexReading);
  map_put(interp->arena, &interp->patterns, pattern.prefix, reading);
  return reading;
}

// `group` is a number or a name, with zero for the whole match and `*` for all groups.
static unsigned read_group(Interp *interp, Word pattern, unsigned dot, Str group) {
  enum { MOST_GROUPS = 99 };
  RegexReading *reading = reading_of(interp, pattern);
  if (!reading)
    return MAY_ANYTHING;
  RegexStyle style = {.perl_syntax = true, .one_line_dot = !(dot & MAY_NEWLINE)};
  const unsigned *known = map_get(&reading->groups[style.one_line_dot], group);
  if (known)
    return *known;
  uint64_t number = 0;
  if (str_to_number(group, MOST_GROUPS, &number))
    number = number ? number : PATTERN_WHOLE_MATCH;
  else if (group.len)
    number = pattern_group_number(pattern.prefix, style, group);
  unsigned allowed = number || str_is(group, "*")
                         ? pattern_read_group(pattern.prefix, style, (unsigned)number)
                         : MAY_ANYTHING;
  map_put(interp->arena, &reading->groups[style.one_line_dot], group,
          ARENA_CLONE(interp->arena, allowed));
  return allowed;
}

// With several lines, anchors do not hold the whole text.
static PatternFacts read_regex(Interp *interp, Regex regex, RegexStyle style) {
  RegexReading *reading = str_contains(regex.flags, "m") ? NULL : reading_of(interp, regex.text);
  if (!reading)
    return (PatternFacts){MAY_ANYTHING, MAY_ANYTHING, MAY_ANYTHING};
  style.perl_syntax = true;
  const PatternFacts **known = &reading->facts[style.anchored_start][style.anchored_end];
  if (!*known) {
    PatternFacts facts = pattern_read_regex(regex.text.prefix, style);
    *known = ARENA_CLONE(interp->arena, facts);
  }
  return **known;
}

unsigned library_matched(Interp *interp, const Value *pattern) {
  return read_regex(interp, regex_of(interp, pattern, NULL), (RegexStyle){0}).matched;
}

// What a group matches is put among the parts.
unsigned library_left_by_split(Interp *interp, const Value *pattern) {
  Regex regex = regex_of(interp, pattern, NULL);
  return (str_contains(regex.text.prefix, "(")
              ? MAY_ANYTHING
              : read_regex(interp, regex, (RegexStyle){0}).deleted) &
         (library_is_line_end(interp, pattern) ? MAY_ONE_LINE : MAY_ANYTHING);
}

// Whether a pattern that is written at `place` may have served an earlier call, or round of a loop.
static bool may_be_used(Interp *interp, Span place, const Call *call) {
  const Function *function = interp->frame->call->function;
  return function ? !span_is_inside(place, interp_span(interp, function->definition))
                  : interp->loops && !span_is_inside(place, call->span);
}

static const Value *replaced(Interp *interp, Word text, unsigned left, const Value *replacement,
                             Span span) {
  Heap *heap = &interp->heap;
  // The function gets the match, and then each of its groups.
  if (replacement->kind == VALUE_FUNCTION)
    replacement = interp_call(
        interp, replacement,
        &(Call){.span = span, .missing = heap_text(heap, value_part(interp->arena, text, span))});
  Word with = heap_text_of(heap, replacement);
  if (word_is_known(with) && str_in(with.prefix, "\\$& \\$1 \\\\\\1"))
    text = value_mark(interp->arena, text, MARK_ESCAPED, 0);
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
static Regex regex_given(Interp *interp, const LibraryRow *row, const Call *call) {
  bool replaces = has_detail(row, "replace");
  bool text_first = has_detail(row, "method");
  const Value *pattern = call_argument(interp, call, text_first, "pattern");
  size_t flags_at = row->effect == LIBRARY_EFFECT_COMPILE ? 1 : !replaces ? 2 : text_first ? 3 : 4;
  Regex regex = regex_of(interp, pattern ? pattern : heap_opaque(),
                         call_argument(interp, call, flags_at, "flags"));
  if (has_detail(row, "glob") && word_is_known(regex.text))
    regex.text = (Word){.prefix = pattern_glob_to_regex(interp->arena, regex.text.prefix)};
  return regex;
}

static const Value *match(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  bool replaces = has_detail(row, "replace");
  bool text_first = has_detail(row, "method");
  bool replacement_first = replaces && !text_first && !has_detail(row, "second");
  const Value *subject =
      call_argument(interp, call, text_first ? 0 : 1U + replacement_first, "string");
  const Value *replacement =
      replaces ? call_argument(interp, call, replacement_first ? 1 : 2, "repl") : NULL;
  if (!subject)
    return NULL;
  Regex regex = regex_given(interp, row, call);
  PatternFacts facts = read_regex(interp, regex,
                                  (RegexStyle){.anchored_start = has_detail(row, "start"),
                                               .anchored_end = has_detail(row, "end")});
  Word text = heap_text_of(heap, subject);
  if (replaces)
    return replaced(interp, text,
                    call_argument(interp, call, 3, "count") ? MAY_ANYTHING : facts.deleted,
                    replacement ? replacement : heap_none(), call->span);
  unsigned dot = str_contains(regex.flags, "s") ? MAY_ANYTHING : MAY_ONE_LINE;
  unsigned groups = read_group(interp, regex.text, dot, STR("*"));
  unsigned left = groups;
  if (has_detail(row, "split"))
    left = call->arguments.count != 2 || call->keywords.count
               ? MAY_ANYTHING
               : library_left_by_split(interp, call_at(interp, call, text_first));
  else if (!has_detail(row, "all"))
    left |= read_group(interp, regex.text, dot, STR("0"));
  Word part =
      value_part(interp->arena, value_confine(interp->arena, text, facts.matched), call->span);
  Value found = *heap_text(heap, value_confine(interp->arena, part, left));
  if (has_detail(row, "all") || has_detail(row, "split"))
    return heap_cell(heap, heap_many(heap, heap_add(heap, found)));
  // With `g` or `y`, a pattern that is used again goes on from its last match.
  if (!text_first && str_contains_any(regex.flags, "gy") &&
      may_be_used(interp, regex.text.span, call))
    facts.unmatched = MAY_ANYTHING;
  Outcome outcome = outcome_of_search(heap, subject, facts.matched, facts.unmatched);
  if (has_detail(row, "truth"))
    return heap_truth(heap, outcome);
  if (has_detail(row, "asserts"))
    checks_confine(heap, subject->check, facts.matched | MAY_NAME_NOTHING);
  // With JavaScript's `g`, `match` gives whole matches and no groups.
  if (!text_first || has_detail(row, "each") || !str_contains(regex.flags, "g")) {
    // Only its text is kept, or a join would go through all the matches that it came from.
    Value searched = *heap_confine(heap, subject, facts.matched);
    searched.receiver = heap_is_match(subject) ? NULL : searched.receiver;
    const Value *parts[MATCH_PARTS] = {heap_add(heap, searched), library_allowing(interp, groups),
                                       heap_text(heap, regex.text), library_allowing(interp, dot)};
    found.receiver = heap_list(heap, (Values){ARENA_CLONE(heap->scratch, parts), MATCH_PARTS, 0});
  }
  if (has_detail(row, "each")) {
    const Value *matches = heap_cell(heap, heap_many(heap, heap_add(heap, found)));
    if (!has_detail(row, "lines"))
      return matches;
    const Value *line = library_put(interp, NULL, STR("line"), heap_text(heap, part));
    return heap_cell(heap, heap_many(heap, library_put(interp, line, STR("matches"), matches)));
  }
  // .NET's match is always true, and its member `Success` tells.
  if (has_detail(row, "object"))
    found.receiver = heap_with_outcome(heap, found.receiver, outcome);
  return heap_with_outcome(heap, heap_add(heap, found),
                           has_detail(row, "object") ? (Outcome){0} : outcome);
}

const Value *library_group(Interp *interp, const Value *found, Word number) {
  if (!heap_is_match(found) || number.open)
    return found;
  if (found->receiver->outcome && word_is(number, "success"))
    return heap_truth(&interp->heap, *found->receiver->outcome);
  if (word_is(number, "value") && interp_has_trait(interp, TRAIT_IGNORES_CASE))
    number.prefix = STR("0");
  Values search = found->receiver->items;
  unsigned allowed = 0;
  Words patterns = heap_alternatives(search.items[MATCH_PATTERN]);
  VEC_EACH (const Word, pattern, patterns)
    allowed |= read_group(interp, *pattern, search.items[MATCH_DOT]->allowed, number.prefix);
  if (allowed == MAY_ANYTHING && str_in(number.prefix, "input string"))
    return checks_apply(&interp->heap, search.items[MATCH_SEARCHED]);
  // `index` is a number, unless a group has that name.
  if (allowed == MAY_ANYTHING && str_in(number.prefix, "-1 index"))
    allowed = search.items[MATCH_GROUPS]->allowed;
  Word group = value_confine(interp->arena, found->text, allowed);
  return checks_share(&interp->heap, heap_text(&interp->heap, group), found, number.prefix);
}

const Value *library_groups(Interp *interp, const Value *found, const Value *fallback, Span span) {
  enum { MOST_GROUPS = 16 };
  Heap *heap = &interp->heap;
  Word pattern =
      (heap_is_match(found) ? found->receiver->items.items[MATCH_PATTERN] : heap_opaque())->text;
  unsigned count = word_is_known(pattern)
                       ? pattern_group_count(pattern.prefix, (RegexStyle){.perl_syntax = true})
                       : 0;
  if (!count || count > MOST_GROUPS)
    return heap_many(heap,
                     heap_join(heap, heap_part(heap, heap_groups(heap, found), span), fallback));
  Values groups = {0};
  for (unsigned i = 1; i <= count; i++) {
    Word number = {.prefix = str_from(arena_format(interp->arena, "%u", i))};
    const Value *group =
        heap_with_outcome(heap, library_group(interp, found, number), (Outcome){0});
    VEC_PUSH(interp->arena, groups, heap_join(heap, group, fallback));
  }
  return heap_list(heap, groups);
}

const Value *library_shifted_match(Interp *interp, const Value *match) {
  Heap *heap = &interp->heap;
  Values parts = match->receiver->items;
  parts.items = arena_copy(heap->scratch, parts.items, MATCH_PARTS * sizeof(Value *));
  parts.items[MATCH_PATTERN] = heap_opaque();
  Value rest = *heap_groups(heap, match);
  rest.check = NULL;
  rest.receiver = heap_list(heap, parts);
  return heap_add(heap, rest);
}

// A match's groups, with any default or template. In that, `\g<0>` is the whole match.
static const Value *with_groups(Heap *heap, const Value *found, const Value *more, Span span) {
  const Value *groups = heap_groups(heap, found);
  if (!heap_is_match(found) || more->text.open || str_contains(more->text.prefix, "<0"))
    return NULL;
  return more->text.prefix.len ? heap_part(heap, heap_pair(heap, groups, more), span) : groups;
}

// Null unless the replacement puts a backslash before all that a shell acts on, where the text
// stands bare or between double quotes.
static const Value *with_backslashes(Interp *interp, Word text, Word regex, Word replacement,
                                     Span span) {
  RegexStyle style = {.perl_syntax = true};
  if (!word_has_holes(text) || regex.open || replacement.open ||
      !str_in(replacement.prefix, "\\$& \\$1"))
    return NULL;
  if (pattern_has_characters(regex.prefix, style, "\"$`\\';&|<>() \t\n"))
    return heap_text(&interp->heap, value_mark(interp->arena, text, MARK_SHELL_QUOTED, 0));
  return pattern_has_characters(regex.prefix, style, "\"$`\\")
             ? heap_text(&interp->heap, filter_escaped(interp->arena, text, STR("\""), span))
             : NULL;
}

// Fixed text, with `with` in the place of `gap`. Null if a gap may be left: one can lie across two
// pieces, or be spelled in a way that is not decoded.
static const Value *filled(Interp *interp, Word text, Str gap, Word with, bool everywhere,
                           Span span) {
  enum { MOST_GAPS = 32 };
  WordBuilder whole = {.arena = interp->arena};
  Word before = {0};
  size_t gaps = 0;
  for (; gaps < (everywhere ? MOST_GAPS : 1) && word_cut(interp->arena, text, gap, &before, &text);
       gaps++) {
    if (str_find(before.prefix, gap, 0) != STR_NOT_FOUND)
      return NULL;
    word_add_word(&whole, before);
    word_add_splice(&whole, value_bounded(interp->arena, with), span);
  }
  if ((!gaps && with.open) ||
      ((everywhere || !gaps) && str_find(text.prefix, gap, 0) != STR_NOT_FOUND))
    return NULL;
  word_add_word(&whole, text);
  return heap_text(&interp->heap, word_finish(&whole, span));
}

static const Value *replace(Interp *interp, const LibraryRow *row, Word text, const Call *call) {
  const Value *pattern = call_at(interp, call, 1);
  bool compiled = library_is_handle(pattern, "<regex>");
  Regex regex = compiled ? regex_of(interp, pattern, NULL) : (Regex){.text = pattern->text};
  Word written = regex.text;
  bool is_special = compiled && (str_contains_any(written.prefix, "\\^$.|?*+()[]{}") ||
                                 str_contains(regex.flags, "i"));
  Str plain = written.open || is_special ? STR("") : written.prefix; // the one text that it finds
  // A further argument is a count, or says how to compare.
  const Value *count = call_argument(interp, call, 3, "count");
  bool everywhere = compiled ? str_contains(regex.flags, "g") : has_detail(row, "all") && !count;
  bool matches_once = str_at(written.prefix, 0) == '^' && !str_contains(written.prefix, "|");
  unsigned left = MAY_ANYTHING;
  if (compiled && (everywhere || matches_once))
    left = read_regex(interp, regex, (RegexStyle){0}).deleted;
  else if (everywhere && word_is_known(written))
    left = pattern_read_literal(interp->arena, plain, false).deleted;
  const Value *replacement = call_at(interp, call, 2);
  // A template that cannot be seen is taken to begin with text of its own.
  if (word_trust(text) == TRUST_UNKNOWN && str_at(pattern->text.prefix, 0) == '{' &&
      str_ends_with(pattern->text.prefix, "}"))
    replacement = heap_confine(&interp->heap, replacement, ~(unsigned)MAY_LEAD);
  if (everywhere && str_is(plain, "'") && word_has_holes(text) &&
      filter_is_escaped_quote(replacement->text))
    return heap_text(&interp->heap, filter_escaped(interp->arena, text, STR("'"), call->span));
  const Value *escaped = compiled && everywhere ? with_backslashes(interp, text, written,
                                                                   replacement->text, call->span)
                                                : NULL;
  if (escaped)
    return escaped;
  // `$&` and its like put back other parts of the text.
  bool is_plain = replacement->kind != VALUE_FUNCTION && !word_has_holes(text) && plain.len &&
                  !(compiled && str_contains(replacement->text.prefix, "$")) &&
                  (!count || word_is(count->text, "1"));
  const Value *whole = is_plain
                           ? filled(interp, text, plain, heap_text_of(&interp->heap, replacement),
                                    everywhere, call->span)
                           : NULL;
  return whole ? whole : replaced(interp, text, left, replacement, call->span);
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

const Value *pattern_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *first = call_at(interp, call, 0);
  switch (row->effect) {
  case LIBRARY_EFFECT_COMPILE: {
    if (has_detail(row, "trusted") && word_trust(first->text) > TRUST_UNKNOWN)
      return NULL;
    Regex regex = regex_given(interp, row, call);
    return library_handle(interp, "<regex>",
                          heap_pair(heap, heap_text(heap, regex.text),
                                    heap_text(heap, (Word){.prefix = regex.flags})));
  }
  case LIBRARY_EFFECT_MATCH:
    if (has_detail(row, "groups"))
      return library_groups(interp, first, call_argument(interp, call, 1, "default"), call->span);
    if (has_detail(row, "named"))
      return call->keywords.count ? NULL
                                  : with_groups(heap, first, call_at(interp, call, 1), call->span);
    return match(interp, row, call);
  case LIBRARY_EFFECT_REPLACE:
    return noting_removal(interp, replace(interp, row, heap_text_of(heap, first), call), call);
  default:
    return NULL;
  }
}
