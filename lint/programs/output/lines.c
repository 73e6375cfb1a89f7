#include "lint/programs/output/lines.h"

#include "lint/model/columns.h"
#include "lint/model/value.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/output/filters.h"

typedef struct {
  bool keeps_starts; // each line begins as one of the input does
  bool keeps_columns;
  bool is_one_line;
  bool splits;      // it makes several lines of one
  unsigned allowed; // by a pattern that each line has matched
  Word added;       // in front of each line
} Lines;

static const Lines changed = {.allowed = MAY_ANYTHING};
static const Lines whole = {true, true, .allowed = MAY_ANYTHING};
static const Lines joined = {.is_one_line = true, .allowed = MAY_ANYTHING};
static const Lines split = {.splits = true, .allowed = MAY_ANYTHING};
static const Lines only_one = {true, true, true, .allowed = MAY_ANYTHING};

// `read` drops the blanks before a line, so a pattern fixes its start only if it allows none.
static Lines of_pattern(Str regex, unsigned allowed) {
  Str start = str_slice(regex, 0, str_find_char(regex, '/'));
  Lines lines = whole;
  if (!str_contains_any(start, " \t[") && !str_contains(start, "\\s"))
    lines.allowed = allowed;
  return lines;
}

// What a quoted variable holds is one name, even if a pattern gave it: `for f in *.md`.
static bool is_glob(Word word) {
  for (const Piece *piece = word.pieces; piece && piece < word.pieces + word.count; piece++)
    if ((piece->home || piece->splits) && str_contains_any(piece->text, "*?"))
      return true;
  return false;
}

// `patterns` is the number of operands that come before the files.
static bool reads_several_files(Arena *arena, const Walk *walk, size_t patterns) {
  Word last = walk->operands.count > patterns ? VEC_LAST(walk->operands) : (Word){0};
  return walk->operands.count > patterns + 1 || value_fields(arena, last).repeats || is_glob(last);
}

static bool searches_several_files(Arena *arena, const Walk *grep) {
  return reads_several_files(arena, grep, !invocation_option(arena, grep, "-e -f")) ||
         invocation_option(arena, grep, "-r -R");
}

bool lines_show_file_names(Arena *arena, const Walk *grep) {
  return !walk_option(grep, "-q") &&
         ((searches_several_files(arena, grep) && !walk_option(grep, "-h")) ||
          invocation_option(arena, grep, "-H -l -L"));
}

static Lines of_grep(Arena *arena, const Walk *grep) {
  bool shows_context = false;
  VEC_EACH (const OptionUse, use, grep->options)
    shows_context = shows_context || char_is_digit(str_at(use->name, 1));
  if (shows_context || lines_show_file_names(arena, grep) ||
      invocation_option(arena, grep, "-Z -A -B -C -b -T"))
    return changed;
  const Word *most = walk_option_value(grep, "-m");
  Str regex = {0};
  filter_grep_pattern(grep, &regex);
  Lines lines =
      walk_option(grep, "-v") ? whole : of_pattern(regex, filter_grep_facts(grep).matched);
  if (walk_option(grep, "-o")) {
    bool matches_once = str_starts_with(regex, "^") || str_ends_with(regex, "$") ||
                        str_ends_with(regex, ".*") || str_ends_with(regex, ".+");
    // `\K` drops the start of the match.
    unsigned allowed = str_contains(regex, "\\K") ? MAY_ANYTHING : lines.allowed;
    lines = (Lines){.splits = !matches_once, .allowed = allowed};
  }
  lines.is_one_line =
      lines.keeps_starts && most && word_is(*most, "1") && !searches_several_files(arena, grep);
  if (walk_option(grep, "-n"))
    lines.added = columns_after_number(arena, ":", (Word){0});
  return lines;
}

// For `/pattern/` and then one of `actions`, as sed and awk write it.
static Lines matching(Str script, const char *const *actions, RegexStyle style) {
  size_t end = 1;
  while (end < script.len && script.data[end] != '/')
    end += script.data[end] == '\\' ? 2 : 1;
  Str regex = str_slice(script, 1, end);
  for (; str_at(script, 0) == '/' && end < script.len && *actions; actions++)
    if (str_is(str_trim(str_skip(script, end + 1)), *actions))
      return of_pattern(regex, pattern_read_regex(regex, style).matched);
  return changed;
}

// `s/^/text/`
static Lines prefixed(Arena *arena, Str script, Span span) {
  char delimiter = str_at(script, 1);
  Str rest = str_skip(script, strlen("s/^/"));
  Str text = str_slice(rest, 0, str_find_char(rest, delimiter));
  Lines lines = whole;
  lines.added = word_literal(arena, text, span);
  return str_at(script, 0) == 's' && str_at(script, 2) == '^' && str_at(script, 3) == delimiter &&
                 text.len + 1 == rest.len && !str_contains_any(text, "&\\\n")
             ? lines
             : changed;
}

static Lines of_sed(Arena *arena, const Walk *sed) {
  Str script = filter_sed_script(arena, sed);
  bool is_quiet = walk_option(sed, "-n");
  Str joining = script;
  if ((walk_option(sed, "-z") || str_consume(&joining, ":a;N;$!ba;")) &&
      str_consume(&joining, "s/\\n/") && str_ends_with(joining, "/g") &&
      !str_contains_any(str_slice(joining, 0, joining.len - 2), "/&\\\n"))
    return joined;
  if (invocation_option(arena, sed, "-z -s"))
    return changed;
  Str address = str_slice(script, 0, script.len - 1);
  if (is_quiet ? str_ends_with(script, "p") && (str_is_digits(address) || str_is(address, "$"))
               : str_is(script, "1q"))
    return only_one;
  if (str_at(script, 0) == 's')
    return prefixed(arena, script, sed->command->span);
  if (!is_quiet && matching(script, (const char *[]){"d", NULL}, (RegexStyle){0}).keeps_starts)
    return whole;
  return matching(script, (const char *[]){is_quiet ? "p" : "!d", NULL},
                  (RegexStyle){.basic_syntax = !invocation_option(arena, sed, "-E -r")});
}

static bool awk_splits_lines(const Walk *awk, Str script) {
  VEC_EACH (const OptionUse, use, awk->options)
    if (use->values.count && str_starts_with(use->values.items[0].prefix, "RS="))
      return true;
  VEC_EACH (const Word, operand, awk->operands)
    if (str_starts_with(operand->prefix, "RS="))
      return true;
  size_t loop = str_find(script, STR("for"), 0);
  Str body = str_skip(script, loop == STR_NOT_FOUND ? str_find(script, STR("while"), 0) : loop);
  bool loops = str_has_word(script, STR("for")) || str_has_word(script, STR("while"));
  // After a loop, `print` alone or `print ""` ends the one line that the loop has made.
  Str printed = str_skip(body, str_find(body, STR("print "), 0));
  bool prints_parts =
      str_consume(&printed, "print ") && !char_in(str_at(str_trim(printed), 0), "\"};");
  return str_has_word(script, STR("RS")) ||
         (loops && (prints_parts || str_contains(body, "%s\\n"))) ||
         (str_contains(script, "\"\\n\"") &&
          (str_contains(script, "sub(") || str_contains(script, "OFS")));
}

static Lines of_awk(const Walk *awk) {
  Word program = awk->operands.count ? awk->operands.items[0] : (Word){0};
  Str script = str_trim(program.prefix);
  if (awk_splits_lines(awk, script))
    return split;
  if (program.open || awk->options.count || awk->operands.count > 2 ||
      (awk->operands.count == 2 && str_contains(awk->operands.items[1].prefix, "=")))
    return changed;
  if (str_is(script, "NR==1") || str_is(script, "NR == 1"))
    return only_one;
  return matching(script, (const char *[]){"", "{print}", "{ print }", NULL}, (RegexStyle){0});
}

static Lines of_cut(const Walk *cut) {
  const Word *list = walk_option_value(cut, "-f");
  list = list ? list : walk_option_value(cut, "-c");
  Lines lines = changed;
  lines.keeps_starts = list && !walk_option(cut, "--complement") &&
                       (word_is(*list, "1") || str_starts_with(list->prefix, "1-") ||
                        str_starts_with(list->prefix, "1,") || str_starts_with(list->prefix, "-"));
  return lines;
}

static Lines of_filter(Arena *arena, const Walk *walk) {
  if (str_is(walk->program, "sed"))
    return of_sed(arena, walk);
  if (walk_option(walk, "-z"))
    return changed;
  if (str_is(walk->program, "grep"))
    return of_grep(arena, walk);
  if (str_is(walk->program, "awk"))
    return of_awk(walk);
  if (str_in(walk->program, "fold fmt"))
    return split;
  if (str_is(walk->program, "cut"))
    return of_cut(walk);
  if (str_is(walk->program, "paste")) {
    const Word *between = walk_option_value(walk, "-d");
    return walk_option(walk, "-s") && !reads_several_files(arena, walk, 0) &&
                   !(between && (between->open || str_contains_any(between->prefix, "\\\n")))
               ? joined
               : changed;
  }
  Lines lines = whole;
  if (str_is(walk->program, "uniq") && walk_option(walk, "-c"))
    lines.added = columns_after_number(arena, " ", (Word){0});
  return str_in(walk->program, "sort uniq shuf") ||
                 (str_is(walk->program, "tac") && !walk->options.count) ||
                 (str_in(walk->program, "head tail") && !walk_option(walk, "-c"))
             ? lines
             : changed;
}

bool lines_may_be_split_by(const Command *command) {
  VEC_EACH (const Word, word, command->words)
    for (size_t at = 0; (at = str_find(word->prefix, STR("\\n"), at)) != STR_NOT_FOUND; at++)
      if (!str_ends_with(str_slice(word->prefix, 0, at), "s/"))
        return true;
  return false;
}

Word lines_filtered(Arena *arena, const Walk *filter, Word input, Word output) {
  if (output.count != 1 || word_trust(output) <= TRUST_UNKNOWN)
    return output;
  Lines lines = of_filter(arena, filter);
  const Hole *hole = output.pieces[0].hole;
  const Hole *given = value_summary(arena, input);
  // A pattern or a prefix holds only for the first of the records in such a line.
  if (given->marks & MARK_NUL_ENDED)
    lines = (Lines){.keeps_starts = lines.keeps_starts,
                    .splits = lines.splits,
                    .is_one_line = lines.is_one_line,
                    .allowed = MAY_ANYTHING};
  unsigned leads = lines.allowed;
  if (lines.keeps_starts && given->marks & MARK_FIXED_LINE_STARTS)
    leads &= given->may & ~(unsigned)MAY_LEAD_DASH;
  if (!(leads & MAY_LEAD_DASH) && !lines.added.count)
    hole = hole_mark(arena, hole_confine(arena, hole, leads | ~(unsigned)MAY_LEAD),
                     MARK_FIXED_LINE_STARTS, 0);
  // Without one of these a line of its own can do no more than the words could.
  if (lines.splits && hole_threat(hole, MAY_EQUALS | MAY_SYNTAX))
    hole = hole_widen(arena, hole, MAY_NEWLINE);
  if (lines.is_one_line)
    hole = hole_confine(arena, hole, MAY_ONE_LINE);
  WordBuilder start = {.arena = arena};
  word_add_word(&start, lines.added);
  word_add_word(&start, lines.keeps_columns ? columns_start(arena, input) : (Word){0});
  return word_from_hole(arena, columns_hole(arena, word_finish(&start, output.span), hole),
                        output.span);
}
