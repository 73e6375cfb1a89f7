#include "lint/programs/output/filters.h"

#include "base/path.h"
#include "lint/model/columns.h"
#include "lint/model/disk.h"
#include "lint/model/list.h"
#include "lint/model/value.h"
#include "lint/programs/output/json_fields.h"
#include "lint/syntax/escapes.h"

enum { MOST_FORMAT_ROUNDS = 64 };

// A path that has a nameless part is shown as it is written.
static const char *file_label(Arena *arena, Word path) {
  for (size_t i = 0; i < path.count && span_text(path.span).len; i++)
    if (path.pieces[i].hole && !*path.pieces[i].hole->origin.name)
      return str_excerpt(arena, span_text(path.span));
  return word_excerpt(arena, path);
}

Word filter_unseen_file(Arena *arena, const Command *command, Word path) {
  Word contents = {0};
  if (disk_read(arena, command, path, &contents))
    return contents;
  Origin origin = {ORIGIN_FILE, str_terminated(arena, disk_path_for(arena, command, &path)),
                   file_label(arena, path)};
  return word_from_hole(
      arena,
      hole_from(arena, TRUST_UNKNOWN, MAY_ANYTHING, origin, path.span, "is a file that is read"),
      path.span);
}

Word filter_unknown_input(Arena *arena, Span span) {
  return word_from_hole(
      arena, hole_new(arena, TRUST_UNKNOWN, MAY_ANYTHING, "standard input", span, "is read here"),
      span);
}

static bool names_repository_path(Word path) {
  return path.count && path.pieces[0].hole && path.pieces[0].hole->repository_path;
}

Word filter_absolute_path(Arena *arena, const Command *command, Word path, Span span) {
  if (names_repository_path(path) || word_marks(path) & MARK_FRESH_FOLDER)
    return path;
  Str on_disk = command && path.count && word_trust(path) == TRUST_TRUSTED
                    ? disk_path_for(arena, command, &path)
                    : STR("{");
  if (str_at(on_disk, 0) != '{')
    return word_from_hole(arena, disk_hole(arena, command->setting, on_disk), span);
  return word_from_hole(
      arena, hole_confine(arena, value_summary(arena, path), ~(unsigned)(MAY_LEAD | MAY_BE_EMPTY)),
      span);
}

Word filter_folder_of(Arena *arena, Word path, Span span) {
  if (word_is_known(path))
    return word_literal(arena, path_dirname(path.prefix), span);
  const Hole *hole = value_summary(arena, path);
  const Hole *whole = path.count == 1 ? path.pieces[0].hole : hole;
  bool is_exact = hole_is_exact_path(whole);
  if (!is_exact && !whole->repository_path)
    return word_from_hole(arena, hole, span);
  Hole folder = {.origin = whole->origin};
  if (is_exact)
    folder.origin.name =
        str_terminated(arena, path_join(arena, str_from(whole->origin.name), STR("..")));
  if (whole->repository_path)
    folder.repository_path = str_terminated(arena, path_dirname(str_from(whole->repository_path)));
  return word_from_hole(arena, ARENA_CLONE(arena, folder), span);
}

bool filter_is_escaped_quote(Word text) {
  return word_is(text, "'\\''") || word_is(text, "'\"'\"'");
}

// That is the same as closing the quotes, quoting the text, and opening them again. Where no shell
// takes the quotes off, it still begins as the text does.
Word filter_escaped(Arena *arena, Word text, Str quote, Span span) {
  WordBuilder escaped = {.arena = arena};
  word_add_hole(&escaped,
                hole_confine(arena, value_summary(arena, text),
                             ~(unsigned)(MAY_SYNTAX | MAY_SPACE | MAY_NEWLINE)),
                span);
  word_add_literal(&escaped, quote, span);
  word_add_hole(&escaped, hole_mark(arena, value_summary(arena, text), MARK_SHELL_QUOTED, 0), span);
  word_add_literal(&escaped, quote, span);
  return word_finish(&escaped, span);
}

Word filter_replace(Arena *arena, Word text, unsigned left, Word replacement, Span span) {
  const Hole *hole = value_summary(arena, text);
  // PowerShell and SQL escape a quote by doubling it.
  if (word_is(replacement, "''") ||
      (replacement.prefix.len == 2 && replacement.prefix.data[0] == '\\' &&
       char_in(replacement.prefix.data[1], "\"'`/")))
    hole = hole_mark(arena, hole, MARK_ESCAPED, 0);
  hole = hole_confine(arena, replacement.count ? hole : hole_part(arena, hole), left);
  if (replacement.prefix.len && hole_threat(value_summary(arena, text), MAY_ANYTHING))
    hole = hole_widen(arena, hole, dangers_of_text(replacement.prefix) & ~(unsigned)MAY_SYNTAX);
  return word_from_hole(arena, hole_join(arena, hole, value_summary(arena, replacement)), span);
}

// A value that may hold a backslash may hold an escape for anything.
static void add_decoded(WordBuilder *text, Word word) {
  for (size_t i = 0; i < word.count; i++) {
    Piece piece = word.pieces[i];
    if (!piece.hole)
      word_add_literal(text, escapes_decode(text->arena, piece.text), piece.span);
    else if (piece.hole->may & MAY_SYNTAX && piece.hole->may & MAY_SPACE)
      word_add_hole(text,
                    hole_mark(text->arena, hole_widen(text->arena, piece.hole, MAY_NEWLINE), 0,
                              MARK_SHELL_QUOTED | MARK_QUOTED_TWICE),
                    piece.span);
    else
      word_add_piece(text, piece);
  }
}

static Word echoed(Arena *arena, Words arguments, bool decodes, Span span) {
  bool ends_line = true;
  for (; arguments.count && word_is_known(arguments.items[0]) &&
         str_in(arguments.items[0].prefix, "-n -e -E -ne -en");
       arguments = list_rest(arguments)) {
    ends_line = ends_line && !str_contains(arguments.items[0].prefix, "n");
    decodes = decodes || str_contains(arguments.items[0].prefix, "e");
  }
  Words shown = {0};
  VEC_EACH (const Word, argument, arguments) {
    // Splitting and joining again turns each line end into a space.
    bool flattened = argument->count && argument->pieces[argument->count - 1].splits;
    VEC_PUSH(arena, shown, flattened ? value_confine(arena, *argument, MAY_ONE_LINE) : *argument);
  }
  Word line = list_text(arena, shown, STR(" "), span);
  WordBuilder text = {.arena = arena};
  if (decodes)
    add_decoded(&text, line);
  else
    word_add_word(&text, line);
  word_add_literal(&text, ends_line ? STR("\n") : STR(""), span);
  return word_finish(&text, span);
}

Word filter_echo(Arena *arena, Words arguments, Span span) {
  return echoed(arena, arguments, false, span);
}

Word filter_dash_echo(Arena *arena, Words arguments, Span span) {
  return echoed(arena, arguments, true, span);
}

static void add_conversion(WordBuilder *text, char conversion, Words *arguments, Span span) {
  Word argument = {0};
  if (arguments->count)
    argument = arguments->items[0];
  *arguments = list_rest(*arguments);
  if (conversion == 's')
    word_add_word(text, argument);
  else if (conversion == 'b')
    add_decoded(text, argument);
  else if (conversion == 'q')
    word_add_word(text, value_mark(text->arena, value_quoted(text->arena, argument, true),
                                   argument.repeats ? MARK_MANY_WORDS : 0, 0));
  else if (conversion == 'c')
    word_add_word(text, value_part(text->arena, argument, span));
  else
    word_add_hole(text, hole_opaque(), span);
}

static void add_formatted(WordBuilder *text, Piece format, Words *arguments) {
  for (Str rest = format.text; rest.len;) {
    size_t percent = str_find_char(rest, '%');
    word_add_literal(text, escapes_decode(text->arena, str_slice(rest, 0, percent)), format.span);
    if (percent == STR_NOT_FOUND)
      return;
    size_t letter = percent + 1;
    // A `*` takes the width from the next argument.
    for (; char_in(str_at(rest, letter), "-+ #.*0123456789"); letter++)
      if (rest.data[letter] == '*')
        *arguments = list_rest(*arguments);
    if (str_at(rest, letter) == '%')
      word_add_literal(text, STR("%"), format.span);
    else
      add_conversion(text, str_at(rest, letter), arguments, format.span);
    rest = str_skip(rest, letter + 1);
  }
}

// An argument that stands for several is printed on as many lines.
static Words each_on_its_line(Arena *arena, Words arguments) {
  Words printed = {0};
  VEC_EACH (const Word, argument, arguments) {
    Word words = value_fields(arena, *argument);
    bool are_many = words.repeats && word_trust(words) > TRUST_UNKNOWN && words.count == 1;
    if (are_many) {
      words = word_from_hole(arena, hole_widen(arena, words.pieces->hole, MAY_NEWLINE), words.span);
      words.repeats = true;
    }
    VEC_PUSH(arena, printed, are_many ? words : *argument);
  }
  return printed;
}

Word filter_printf(Arena *arena, Words arguments, Span span) {
  if (arguments.count && word_is(arguments.items[0], "--"))
    arguments = list_skip(arguments, 1);
  if (!arguments.count)
    return (Word){0};
  Word format = arguments.items[0];
  arguments = list_rest(arguments);
  if (word_contains(arena, format, "\\n") || word_contains(arena, format, "\n"))
    arguments = each_on_its_line(arena, arguments);
  WordBuilder text = {.arena = arena};
  // The format is used again for as long as it takes arguments.
  for (size_t left = SIZE_MAX, round = 0; arguments.count < left && (!round || arguments.count);
       round++) {
    left = arguments.count;
    if (round == MOST_FORMAT_ROUNDS)
      arguments = list_of_many(arena, list_any(arena, arguments));
    for (size_t i = 0; i < format.count; i++) {
      if (format.pieces[i].hole)
        add_decoded(&text, (Word){.pieces = &format.pieces[i], .count = 1});
      else
        add_formatted(&text, format.pieces[i], &arguments);
    }
  }
  return word_finish(&text, span);
}

const Word *filter_grep_only_pattern(const Walk *grep) {
  const OptionUse *last = walk_option(grep, "-e");
  VEC_EACH (const OptionUse, use, grep->options)
    if (last && use != last && use->spec == last->spec)
      return NULL;
  const Word *word = walk_option_value(grep, "-e");
  return word ? word : grep->operands.count ? grep->operands.items : NULL;
}

bool filter_grep_pattern(const Walk *walk, Str *expression) {
  const Word *word = filter_grep_only_pattern(walk);
  *expression = word ? word->prefix : STR("");
  return word && word_is_known(*word) && !str_contains(word->prefix, "\n");
}

static RegexStyle grep_style(const Walk *grep) {
  bool perl = walk_option(grep, "-P");
  bool extended = walk_option(grep, "-E") || word_is(grep->command->words.items[0], "egrep");
  bool whole_line = walk_option(grep, "-x");
  return (RegexStyle){whole_line, whole_line, perl, !perl && !extended, false};
}

PatternFacts filter_grep_facts(const Walk *grep) {
  Str regex = {0};
  if (!filter_grep_pattern(grep, &regex) || walk_option(grep, "-F") || walk_option(grep, "-f"))
    return (PatternFacts){MAY_ANYTHING, MAY_ANYTHING, MAY_ANYTHING};
  PatternFacts facts = pattern_read_regex(regex, grep_style(grep));
  return walk_option(grep, "-v") ? (PatternFacts){facts.unmatched, facts.matched, facts.deleted}
                                 : facts;
}

// Line ends between harmless lines are harmless too.
static unsigned with_line_ends(unsigned in_a_line) {
  return in_a_line | (in_a_line & (MAY_EQUALS | MAY_LETTERS) ? MAY_NEWLINE : 0);
}

Word filter_grep(Arena *arena, const Walk *grep, Word input) {
  Span span = grep->command->span;
  if (walk_option(grep, "-q") || walk_option(grep, "-c"))
    return walk_option(grep, "-q") ? (Word){0} : value_opaque(arena, span);
  unsigned allowed = filter_grep_facts(grep).matched;
  Str regex = {0};
  if (walk_option(grep, "-o") && filter_grep_pattern(grep, &regex)) {
    const Hole *field =
        str_contains(regex, ".*") ? NULL : json_field_by_pattern(arena, input, regex, span);
    if (field)
      return word_from_hole(arena, field, span);
    size_t reset = str_find(regex, STR("\\K"), 0);
    // What it looks behind at is not printed either.
    size_t close = str_find_char(regex, ')');
    if (reset == STR_NOT_FOUND && str_starts_with(regex, "(?<=") && close != STR_NOT_FOUND &&
        !str_contains_any(str_slice(regex, 1, close), "([") && regex.data[close - 1] != '\\')
      reset = close - 1;
    RegexStyle style = grep_style(grep);
    style.anchored_start = style.anchored_end = true;
    allowed =
        pattern_read_regex(str_skip(regex, reset == STR_NOT_FOUND ? 0 : reset + 2), style).matched;
  }
  // The names of the files that it finds are printed too.
  if ((walk_option(grep, "-r") || walk_option(grep, "-R")) && !walk_option(grep, "-h"))
    allowed = MAY_ANYTHING;
  return value_confine(arena, value_part(arena, input, span),
                       with_line_ends(allowed) | MAY_BE_EMPTY);
}

// Takes one `s/pattern/replacement/flags` off the front of a script.
static bool next_substitution(Str *script, Str parts[3]) {
  *script = str_trim(*script);
  if (str_at(*script, 0) != 's' || script->len < 4)
    return false;
  char delimiter = script->data[1];
  size_t at = 2;
  for (size_t i = 0; i < 3; i++) {
    size_t start = at;
    // In the pattern, a delimiter between brackets is one of their characters.
    for (bool in_brackets = false;
         at < script->len && (in_brackets || script->data[at] != (i < 2 ? delimiter : ';')); at++) {
      char c = script->data[at];
      at += c == '\\' && !in_brackets;
      in_brackets = !i && (in_brackets ? c != ']' || script->data[at - 1] == '[' : c == '[');
    }
    parts[i] = str_slice(*script, start, at++);
  }
  *script = str_skip(*script, at);
  return true;
}

static bool covers_line(Str regex) {
  return (str_starts_with(regex, "^") || str_starts_with(regex, ".*")) &&
         (str_ends_with(regex, "$") || str_ends_with(regex, ".*")) &&
         !str_ends_with(regex, "\\$") && !str_ends_with(regex, "\\.*");
}

// `\1` or `\1.\2`
static bool holds_only_groups(Str replacement) {
  while (str_consume(&replacement, "\\") && char_in(str_at(replacement, 0), "123456789")) {
    replacement = str_skip(replacement, 1);
    if (!replacement.len)
      return true;
    str_consume(&replacement, ".");
  }
  return false;
}

// `only_matches`: no line is printed but those that it changes.
static const Hole *substituted(Arena *arena, const Hole *hole, const Str parts[3], RegexStyle style,
                               bool only_matches) {
  Str replacement = parts[1];
  // `s/.*(x).*/\1/` keeps the group alone.
  if (holds_only_groups(replacement) && only_matches && covers_line(parts[0]))
    return hole_confine(arena, hole_part(arena, hole),
                        pattern_read_groups(parts[0], style) | MAY_NEWLINE);
  bool is_global = str_contains(parts[2], "g") && !str_contains_any(parts[2], "0123456789");
  if (is_global && str_in(replacement, "\\\\& ''"))
    return hole_mark(arena, hole, MARK_ESCAPED, 0);
  hole = hole_part(arena, hole);
  if (is_global && !str_contains_any(replacement, "&\\"))
    hole = hole_confine(arena, hole, with_line_ends(pattern_read_regex(parts[0], style).deleted));
  // Text that is only put before or after the line is not mixed with it.
  if (!replacement.len || str_in(parts[0], "^ $"))
    return hole;
  unsigned added =
      dangers_of_text(replacement) | (str_contains(replacement, "\\n") ? MAY_NEWLINE : 0);
  return hole_widen(
      arena, hole,
      added &
          ~(unsigned)(str_contains(replacement, "\\") ? MAY_SYNTAX | MAY_LEAD_SIGIL : MAY_SYNTAX));
}

Str filter_sed_script(Arena *arena, const Walk *sed) {
  Words parts = {0};
  const OptionUse *last = walk_option(sed, "-e");
  VEC_EACH (const OptionUse, use, sed->options)
    if (last && use->spec == last->spec && use->values.count)
      VEC_PUSH(arena, parts, use->values.items[0]);
  if (!parts.count && sed->operands.count)
    VEC_PUSH(arena, parts, sed->operands.items[0]);
  Word script = list_text(arena, parts, STR(";"), sed->command->span);
  return script.open || walk_option(sed, "-f") ? STR("") : str_trim(script.prefix);
}

// What `s/ .*//` leaves of each line, if that is trusted. Else null.
static const Hole *first_column(Arena *arena, Str script, Word input) {
  Str parts[3];
  if (!next_substitution(&script, parts) || script.len || parts[1].len || parts[2].len)
    return NULL;
  Str separator = str_slice(parts[0], 0, 1);
  return str_contains_any(separator, " \t:,") && str_in(str_skip(parts[0], 1), ".* .*$")
             ? columns_trusted(arena, input, (Separators){separator, false}, 0)
             : NULL;
}

Word filter_sed(Arena *arena, const Walk *sed, Word input) {
  const Hole *whole = value_summary(arena, input);
  const Hole *hole = whole;
  RegexStyle style = {.basic_syntax = !walk_option(sed, "-E") && !walk_option(sed, "-r")};
  Str script = filter_sed_script(arena, sed);
  bool known = script.len;
  bool is_quiet = walk_option(sed, "-n");
  if (str_is(script, "$=") && is_quiet)
    return value_opaque(arena, sed->command->span);
  if (!is_quiet && word_has_holes(input) && str_in(script, "s/'/'\\\\''/g s/'/'\"'\"'/g"))
    return filter_escaped(arena, input, STR("'"), sed->command->span);
  const Hole *column = is_quiet ? NULL : first_column(arena, script, input);
  if (column)
    return word_from_hole(arena, column, sed->command->span);
  for (Str parts[3]; next_substitution(&script, parts);) {
    bool only_matches =
        is_quiet ? str_contains(parts[2], "p") && !script.len : str_is(script, "t;d");
    bool keeps_group =
        only_matches && hole == whole && str_is(parts[1], "\\1") && covers_line(parts[0]);
    const Hole *field =
        keeps_group ? json_field_by_pattern(arena, input, parts[0], sed->command->span) : NULL;
    hole = field ? field : substituted(arena, hole, parts, style, only_matches);
    // `s/^-*//` strips what could lead.
    if (!parts[1].len && str_in(parts[0], "^-* ^-+ ^-\\+"))
      hole = hole_confine(arena, hole, ~(unsigned)MAY_LEAD_DASH);
  }
  if (!known || script.len)
    hole = hole_part(arena, hole);
  if (!known && sed->operands.count)
    hole = hole_join(arena, hole, value_summary(arena, sed->operands.items[0]));
  return word_from_hole(arena, hole, sed->command->span);
}

Word filter_tr(Arena *arena, const Walk *tr, Word input) {
  Span span = tr->command->span;
  Words sets = tr->operands;
  if (!sets.count || !word_is_known(sets.items[0]))
    return value_part(arena, input, span);
  bool deletes = walk_option(tr, "-d");
  bool complements = walk_option(tr, "-c") || walk_option(tr, "-C");
  const Hole *hole = value_summary(arena, value_chomp(arena, input));
  if (!deletes && sets.count == 1)
    return word_from_hole(arena, hole, span);

  if (!complements && str_in(sets.items[0].prefix, "\\0 \\000"))
    hole = hole_mark(arena, hole, 0, MARK_NUL_ENDED);
  PatternFacts facts = pattern_read_tr_set(sets.items[0].prefix);
  unsigned removable = complements ? facts.deleted : facts.matched;
  // No danger tells whether the text holds one of these.
  bool is_harmless = !complements && str_contains_any(sets.items[0].prefix, ".,+@%");
  bool changes =
      hole_threat(hole, (removable | (is_harmless ? MAY_LETTERS : 0)) & ~(unsigned)MAY_BE_EMPTY);
  hole = hole_confine(arena, deletes && changes ? hole_part(arena, hole) : hole,
                      complements ? facts.matched : facts.deleted);
  if (!deletes && changes)
    hole = hole_widen(arena, hole,
                      pattern_read_tr_set(sets.items[1].prefix).matched & ~(unsigned)MAY_BE_EMPTY);
  return word_from_hole(arena, hole, span);
}
