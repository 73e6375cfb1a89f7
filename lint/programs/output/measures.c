#include "lint/programs/output/measures.h"

#include "catalog/tables/outputs.h"
#include "lint/model/columns.h"
#include "lint/model/value.h"
#include "lint/syntax/pattern.h"

static const Hole *any_operand(Arena *arena, const Walk *walk) {
  const Hole *hole = hole_opaque();
  VEC_EACH (const Word, operand, walk->operands)
    hole = hole_join(arena, hole, value_summary(arena, *operand));
  return hole;
}

Word measure_with_names(Arena *arena, const Walk *walk, const char *separator) {
  Span span = walk->command->span;
  const Hole *names = any_operand(arena, walk);
  if (names->trust == TRUST_TRUSTED)
    return value_opaque(arena, span);
  // Only `du` prints a line end in a name as it is.
  if (!str_is(walk->program, "du"))
    names = hole_confine(arena, names, MAY_ONE_LINE);
  WordBuilder line = {.arena = arena};
  word_add_hole(&line,
                hole_new(arena, TRUST_TRUSTED, 0, str_terminated(arena, walk->program), span, NULL),
                span);
  word_add_literal(&line, str_from(separator), span);
  word_add_hole(&line, names, span);
  return word_finish(&line, span);
}

static bool may_split(Word word) {
  for (size_t i = 0; i < word.count; i++)
    if (word.pieces[i].splits && hole_threat(word.pieces[i].hole, MAY_SPACE | MAY_NEWLINE))
      return true;
  return word.repeats;
}

// Arithmetic, a comparison, a length and a match with no group all give a number.
Word measure_expr(Arena *arena, const Walk *expr) {
  Span span = expr->command->span;
  Words words = expr->command->words;
  size_t first = words.count > 1 && word_is(words.items[1], "--") ? 2 : 1;
  const Word *terms = words.items + first;
  size_t count = words.count - first;
  bool is_arithmetic = count >= 3 && count % 2;
  bool is_whole = true;
  const Hole *given = hole_opaque();
  for (size_t i = 0; i < count; i++) {
    given = hole_join(arena, given, value_summary(arena, terms[i]));
    is_whole = is_whole && !may_split(terms[i]);
    if (i % 2)
      is_arithmetic = is_arithmetic && word_is_known(terms[i]) &&
                      str_in(terms[i].prefix, "+ - * / % = == != < <= > >=");
  }
  given = hole_part(arena, given);
  if (!is_whole || count < 2)
    return word_from_hole(arena, given, span);
  bool is_match = count == 3 && (word_is(terms[1], ":") || word_is(terms[0], "match")) &&
                  word_is_known(terms[2]);
  if (is_arithmetic || (count == 2 && word_is(terms[0], "length")) ||
      (count == 3 && word_is(terms[0], "index")) ||
      (is_match && !str_contains(terms[2].prefix, "\\(")))
    return value_opaque(arena, span);
  if (is_match)
    given = hole_confine(arena, given,
                         pattern_read_groups(terms[2].prefix, (RegexStyle){.basic_syntax = true}) |
                             MAY_BE_EMPTY);
  return word_from_hole(arena, given, span);
}

static bool format_shows_name(Str format) {
  for (size_t at = 0; (at = str_find(format, STR("%"), at)) != STR_NOT_FOUND;) {
    for (at++; char_in(str_at(format, at), "#-+ '.0123456789SH");)
      at++;
    if (char_in(str_at(format, at++), "nNR"))
      return true;
  }
  return false;
}

Word measure_stat(Arena *arena, const Walk *stat) {
  const Word *format = walk_option_value(stat, "--printf");
  format = format ? format : walk_option_value(stat, "-c");
  // BSD's `-f` takes the format, and GNU's takes nothing.
  if (!format && walk_option(stat, "-f") && stat->operands.count > 1 &&
      str_starts_with(stat->operands.items[0].prefix, "%"))
    format = &stat->operands.items[0];
  // `stat -f%z`
  const OptionUse *attached = format ? NULL : walk_option(stat, "-%");
  format = attached ? &stat->command->words.items[attached->word] : format;
  Span span = stat->command->span;
  if (format && word_is_known(*format) && !format_shows_name(format->prefix))
    return value_opaque(arena, span);
  const Hole *hole = any_operand(arena, stat);
  if (format)
    hole = hole_join(arena, hole, value_summary(arena, *format));
  return word_from_hole(arena, hole, span);
}

bool measure_od_shows_text(const Walk *od) {
  VEC_EACH (const OptionUse, use, od->options) {
    const Word *type = str_is(use->name, "-t") ? use->values.items : NULL;
    if (str_in(use->name, "-a -c -S --strings") ||
        (type && (type->open || str_contains_any(type->prefix, "acz"))))
      return true;
  }
  return false;
}

// Whether the input is the line of a digest tool, and the hash fills its first `count` bytes.
static bool starts_with_digits(Word input, Str count) {
  const Hole *hole = input.count ? input.pieces[0].hole : NULL;
  const OutputsRow *row = hole ? catalog_outputs_find(str_from(hole->origin.name)) : NULL;
  uint64_t digits = 0;
  uint64_t wanted = 0;
  return row && row->prints == OUTPUTS_PRINTS_DIGESTS && hole->trust == TRUST_TRUSTED &&
         input.count == 4 && str_to_number(str_from(row->leading), UINT32_MAX, &digits) &&
         str_to_number(count, digits, &wanted);
}

// The columns of a list such as `1,3` or `1-2`, if all are trusted. Else null.
static const Hole *listed_columns(Arena *arena, Word input, Separators separators, Str list) {
  enum { LONGEST_LIST = 64 };
  const Hole *all = NULL;
  for (Str range; list.len <= LONGEST_LIST && str_next(&list, ',', &range);) {
    uint64_t last = 0;
    bool is_range = str_contains(range, "-");
    if (!str_to_number(str_skip(range, str_find_char(range, '-') + 1), UINT8_MAX, &last) || !last)
      return NULL;
    for (size_t i = is_range ? 0 : last - 1; i < last; i++) {
      const Hole *column = columns_trusted(arena, input, separators, i);
      if (!column)
        return NULL;
      all = hole_join(arena, all, column);
    }
  }
  return all;
}

const Hole *measure_kept_by_cut(Arena *arena, const Walk *cut, Word input) {
  const Word *fields = walk_option_value(cut, "-f");
  const Word *delimiter = walk_option_value(cut, "-d");
  const Word *range = walk_option_value(cut, walk_option(cut, "-b") ? "-b" : "-c");
  if (walk_option(cut, "--complement") || walk_option(cut, "-z"))
    return NULL;
  Word start = range ? columns_start(arena, input) : (Word){0};
  if (start.count && start.pieces->hole && start.pieces->hole->marks & MARK_GIT_HASH &&
      (word_is(*range, "1-7") || word_is(*range, "-7")))
    return start.pieces->hole;
  if (range && word_is_known(*range) && !str_contains(range->prefix, ","))
    return starts_with_digits(input, str_skip(range->prefix, str_find_char(range->prefix, '-') + 1))
               ? hole_opaque()
               : NULL;
  Separators separator = {str_slice(delimiter ? delimiter->prefix : STR("\t"), 0, 1), false};
  return fields && word_is_known(*fields)
             ? listed_columns(arena, columns_start(arena, input), separator, fields->prefix)
             : NULL;
}

bool measure_kept_by_head(const Walk *head, Word input) {
  const Word *count = str_is(head->program, "head") ? walk_option_value(head, "-c") : NULL;
  return count && word_is_known(*count) && starts_with_digits(input, count->prefix);
}
