// Regular expressions, and replacing a part of a string.
#include "lint/interp/library/library.h"
#include "lint/programs/output/filters.h"

bool library_is_line_end(const Value *pattern) {
  pattern = library_is_handle(pattern, "<regex>") ? pattern->receiver : pattern;
  pattern = pattern->kind == VALUE_LIST ? pattern->items.items[0] : pattern;
  return word_is_known(pattern->text) &&
         str_in(pattern->text.prefix,
                "\\r?\\n \r?\n \\n \n \\n+ [\\r\\n]+ \\r\\n|\\n \\r\\n|\\r|\\n \\r\\n|\\n|\\r");
}

// What a group matches is put among the parts.
unsigned library_left_by_split(const Value *compiled) {
  Word pattern =
      compiled->kind == VALUE_LIST ? compiled->items.items[0]->text : heap_opaque()->text;
  return pattern.open || str_contains(pattern.prefix, "(")
             ? MAY_ANYTHING
             : pattern_read_regex(pattern.prefix, (RegexStyle){.perl_syntax = true}).deleted;
}

// The pattern as it would be written without these flags, which may be null.
static const Value *under_flags(Interp *interp, const Value *pattern, const Value *flags) {
  if (!word_is_known(pattern->text))
    return pattern;
  Str regex = pattern->text.prefix;
  if (flags && flags->kind == VALUE_LIBRARY &&
      (str_contains(flags->name, ".X") || str_contains(flags->name, ".VERBOSE")))
    return heap_text(&interp->heap,
                     word_literal(interp->arena, pattern_without_layout(interp->arena, regex),
                                  pattern->text.span));
  // Without JavaScript's `u`, `\p{L}` is those very characters.
  bool lacks_properties = interp_has_trait(interp, TRAIT_UNICODE_FLAG) &&
                          !(flags && str_contains(flags->text.prefix, "u"));
  return lacks_properties && (str_contains(regex, "\\p{") || str_contains(regex, "\\P{"))
             ? heap_opaque()
             : pattern;
}

static const Value *triple(Heap *heap, const Value *a, const Value *b, const Value *c) {
  return heap_concat(heap, heap_pair(heap, a, b), heap_pair(heap, c, NULL));
}

// A compiled pattern is its text and its flags. With several lines, anchors do not hold the whole,
// so the text moves to third place, where it is read only for its groups.
static const Value *compile(Interp *interp, const Call *call, size_t flags_at) {
  const Value *pattern = call_at(interp, call, 0);
  if (library_is_handle(pattern, "<regex>") || heap_is_list(pattern))
    return pattern->kind == VALUE_LIBRARY ? pattern->receiver : pattern;
  const Value *flags = call_argument(interp, call, flags_at, "flags");
  flags = flags && flags->kind == VALUE_CHOICE ? heap_opaque() : flags;
  pattern = under_flags(interp, pattern, flags);
  bool is_plain = !flags || (flags->kind == VALUE_LIBRARY
                                 ? !str_contains(flags->name, ".M")
                                 : !flags->text.open && !str_contains(flags->text.prefix, "m"));
  if (!is_plain && (flags->kind == VALUE_LIBRARY || !flags->text.open))
    return triple(&interp->heap, heap_opaque(), flags, pattern);
  return heap_pair(&interp->heap, is_plain ? pattern : heap_opaque(), flags ? flags : heap_empty());
}

// Python's flag is `re.S` or `re.DOTALL`, and JavaScript's `s`.
static bool has_one_line_dot(const Value *flags) {
  return flags->kind == VALUE_LIBRARY
             ? !str_contains(flags->name, ".S") && !str_contains(flags->name, ".D")
             : word_is_known(flags->text) && !flags->is_number &&
                   !str_contains(flags->text.prefix, "s");
}

static Word text_for_groups(const Value *compiled) {
  return compiled->kind == VALUE_LIST
             ? compiled->items.items[compiled->items.count > 2 ? 2 : 0]->text
             : heap_opaque()->text;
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
static unsigned read_group(Interp *interp, const Value *compiled, Str group) {
  enum { MOST_GROUPS = 99 };
  Word pattern = text_for_groups(compiled);
  RegexReading *reading = reading_of(interp, pattern);
  if (!reading)
    return MAY_ANYTHING;
  RegexStyle style = {.perl_syntax = true,
                      .one_line_dot =
                          compiled->items.count > 1 && has_one_line_dot(compiled->items.items[1])};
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

static PatternFacts read_regex(Interp *interp, const Value *compiled, RegexStyle style) {
  RegexReading *reading =
      compiled->kind == VALUE_LIST ? reading_of(interp, compiled->items.items[0]->text) : NULL;
  if (!reading)
    return (PatternFacts){MAY_ANYTHING, MAY_ANYTHING, MAY_ANYTHING};
  style.perl_syntax = true;
  const PatternFacts **known = &reading->facts[style.anchored_start][style.anchored_end];
  if (!*known) {
    PatternFacts facts = pattern_read_regex(compiled->items.items[0]->text.prefix, style);
    *known = ARENA_CLONE(interp->arena, facts);
  }
  return **known;
}

static bool has_flag(const Value *compiled, const char *letters) {
  return compiled->kind == VALUE_LIST && compiled->items.count > 1 &&
         str_contains_any(compiled->items.items[1]->text.prefix, letters);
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
  const Value *options = replaces ? NULL : call_argument(interp, call, 2, NULL);
  Word flags = !options                         ? (Word){0}
               : options->kind == VALUE_LIBRARY ? (Word){.prefix = options->name}
                                                : heap_text_of(heap, options);
  bool is_multiline = flags.open || pattern_may_be_multiline(interp->arena, flags.prefix);
  const Value *compiled =
      library_is_handle(second, "<regex>") && text_first ? second->receiver
      : text_first
          ? heap_pair(heap, is_multiline ? heap_opaque() : under_flags(interp, second, NULL),
                      options ? heap_opaque() : heap_empty())
          : compile(interp, call, replaces ? 4 : 2);
  PatternFacts facts = read_regex(interp, compiled,
                                  (RegexStyle){.anchored_start = has_detail(row, "start"),
                                               .anchored_end = has_detail(row, "end")});
  Word text = heap_text_of(heap, subject);
  if (replaces)
    return replaced(interp, text,
                    call_argument(interp, call, 3, "count") ? MAY_ANYTHING : facts.deleted,
                    call_at(interp, call, 1U + text_first), call->span);
  Value groups = {.kind = VALUE_CHECK, .allowed = read_group(interp, compiled, STR("*"))};
  unsigned left = groups.allowed;
  if (has_detail(row, "split"))
    left = call->arguments.count != 2 || call->keywords.count
               ? MAY_ANYTHING
               : library_left_by_split(compiled) &
                     (library_is_line_end(compiled) ? MAY_ONE_LINE : MAY_ANYTHING);
  else if (!has_detail(row, "all"))
    left |= read_group(interp, compiled, STR("0"));
  Word part =
      value_part(interp->arena, value_confine(interp->arena, text, facts.matched), call->span);
  Value found = *heap_text(heap, value_confine(interp->arena, part, left));
  if (has_detail(row, "all") || has_detail(row, "split"))
    return heap_cell(heap, heap_many(heap, heap_add(heap, found)));
  // With `g` or `y`, a pattern that is used again goes on from its last match.
  if (!text_first && has_flag(compiled, "gy") &&
      may_be_used(interp, text_for_groups(compiled).span, call))
    facts.unmatched = MAY_ANYTHING;
  Outcome outcome = outcome_of_search(heap, subject, facts.matched, facts.unmatched);
  if (has_detail(row, "truth"))
    return heap_truth(heap, outcome);
  if (has_detail(row, "asserts"))
    checks_confine(heap, subject->check, facts.matched | MAY_NAME_NOTHING);
  // With JavaScript's `g`, `match` gives whole matches and no groups.
  if (!text_first || has_detail(row, "each") || !has_flag(compiled, "g")) {
    // Only its text is kept, or a join would go through all the matches that it came from.
    Value searched = *heap_confine(heap, subject, facts.matched);
    searched.receiver = heap_is_match(subject) ? NULL : searched.receiver;
    found.receiver = triple(heap, heap_add(heap, searched), heap_add(heap, groups), compiled);
  }
  if (has_detail(row, "each"))
    return heap_cell(heap, heap_many(heap, heap_add(heap, found)));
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
  for (size_t i = MATCH_PATTERNS; i < search.count; i++)
    allowed |= read_group(interp, search.items[i], number.prefix);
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
  Word pattern = heap_is_match(found) && found->receiver->items.count == MATCH_PATTERNS + 1
                     ? text_for_groups(VEC_LAST(found->receiver->items))
                     : heap_opaque()->text;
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

// A match's groups, with any default or template. In that, `\g<0>` is the whole match.
static const Value *with_groups(Heap *heap, const Value *found, const Value *more, Span span) {
  const Value *groups = heap_groups(heap, found);
  if (!heap_is_match(found) || more->text.open || str_contains(more->text.prefix, "<0"))
    return NULL;
  return more->text.prefix.len ? heap_part(heap, heap_pair(heap, groups, more), span) : groups;
}

unsigned library_matched(Interp *interp, const Value *pattern) {
  const Value *compiled = compile(interp, &(Call){.arguments = {&pattern, 1, 0}}, 1);
  return read_regex(interp, compiled, (RegexStyle){0}).matched;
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

// The one text that a pattern finds, whether it is compiled or not. Empty if there is none.
static Str plain_text(const Value *pattern, const Value *compiled) {
  Word text = compiled ? compiled->items.items[0]->text : pattern->text;
  return word_is_known(text) && !(compiled && (str_contains_any(text.prefix, "\\^$.|?*+()[]{}") ||
                                               has_flag(compiled, "i")))
             ? text.prefix
             : STR("");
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
  const Value *compiled =
      library_is_handle(pattern, "<regex>") && pattern->receiver->kind == VALUE_LIST
          ? pattern->receiver
          : NULL;
  Word written = compiled ? compiled->items.items[0]->text : pattern->text;
  Str plain = plain_text(pattern, compiled);
  // A further argument is a count, or says how to compare.
  const Value *count = call_argument(interp, call, 3, "count");
  bool everywhere = compiled ? has_flag(compiled, "g") : has_detail(row, "all") && !count;
  bool matches_once = str_at(written.prefix, 0) == '^' && !str_contains(written.prefix, "|");
  unsigned left = MAY_ANYTHING;
  if (compiled && (everywhere || matches_once))
    left = read_regex(interp, compiled, (RegexStyle){0}).deleted;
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
  switch (row->effect) {
  case LIBRARY_EFFECT_COMPILE:
    return library_handle(interp, "<regex>", compile(interp, call, 1));
  case LIBRARY_EFFECT_MATCH:
    if (has_detail(row, "groups"))
      return library_groups(interp, call_at(interp, call, 0),
                            call_argument(interp, call, 1, "default"), call->span);
    if (has_detail(row, "named"))
      return call->keywords.count ? NULL
                                  : with_groups(&interp->heap, call_at(interp, call, 0),
                                                call_at(interp, call, 1), call->span);
    return match(interp, row, call);
  case LIBRARY_EFFECT_REPLACE:
    return noting_removal(
        interp, replace(interp, row, heap_text_of(&interp->heap, call_at(interp, call, 0)), call),
        call);
  default:
    return NULL;
  }
}
