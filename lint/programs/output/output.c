#include "lint/programs/output/output.h"

#include "catalog/tables/outputs.h"
#include "lint/model/list.h"
#include "lint/model/value.h"
#include "lint/programs/launches/agents.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/launches/printed_files.h"
#include "lint/programs/output/awk_output.h"
#include "lint/programs/output/filters.h"
#include "lint/programs/output/lines.h"
#include "lint/programs/output/measures.h"
#include "lint/programs/output/templates.h"

static Word piped_input(Arena *arena, const Command *command) {
  return command->input ? *command->input : filter_unknown_input(arena, command->span);
}

// An operand of awk that sets a variable names no file.
static bool sets_awk_variable(const OutputsRow *row, Word operand) {
  size_t end = str_find_char(operand.prefix, '=');
  return row->prints == OUTPUTS_PRINTS_AWK && end != STR_NOT_FOUND &&
         str_is_name(str_slice(operand.prefix, 0, end));
}

// What a filter reads: the files that it names, or else its standard input.
static Word filter_input(Arena *arena, const Walk *walk, const OutputsRow *row) {
  uint64_t leading = 0;
  str_to_number(str_from(row->leading), UINT32_MAX, &leading);
  if (leading == 1 && (walk_option(walk, "-e") || walk_option(walk, "-f")))
    leading = 0;
  while (leading < walk->operands.count && sets_awk_variable(row, walk->operands.items[leading]))
    leading++;
  // With no file to search, `grep -r` takes the working folder.
  if (walk->operands.count <= leading && row->prints == OUTPUTS_PRINTS_GREP &&
      invocation_option(arena, walk, "-r -R"))
    return filter_unseen_file(arena, walk->command,
                              word_literal(arena, STR("."), walk->command->span));
  if (walk->operands.count <= leading)
    return piped_input(arena, walk->command);
  WordBuilder input = {.arena = arena};
  // Without an entry in the catalog, an operand may be an option's value.
  if (!walk->grammar && walk->options.count && walk->command->input &&
      !walk->command->inherits_input)
    word_add_word(&input, *walk->command->input);
  for (size_t i = leading; i < walk->operands.count; i++) {
    Word path = walk->operands.items[i];
    Word contents = {0};
    if (word_is(path, "-") || word_is(path, "/dev/stdin"))
      word_add_word(&input, piped_input(arena, walk->command));
    else if (command_read_file(walk->command, path, &contents))
      word_add_expansion(&input, contents, path.span);
    else
      word_add_word(&input, filter_unseen_file(arena, walk->command, path));
  }
  return word_finish(&input, walk->command->span);
}

static Word unknown_output(Arena *arena, const Command *command, unsigned marks) {
  const char *origin = str_excerpt(arena, span_text(command->span));
  const Hole *hole =
      hole_from(arena, TRUST_UNKNOWN, MAY_ANYTHING,
                (Origin){ORIGIN_OUTPUT, origin, arena_format(arena, "the output of `%s`", origin)},
                command->span, "prints it");
  return word_from_hole(arena, hole_mark(arena, hole, marks, 0), command->span);
}

// `perl -e 'print <STDIN>'`, `ruby -e 'puts $stdin.read'`
static bool has_code_that_reads(Arena *arena, const Walk *walk) {
  for (size_t i = 1; walk_has_tag(walk, "interpreter") && i < walk->command->words.count; i++) {
    Str code = str_lower(arena, walk->command->words.items[i].prefix);
    if (str_contains(code, "stdin") || str_contains(code, "<>") || str_contains(code, "argf"))
      return true;
  }
  return false;
}

// A program that is not known may print any part of what it is given.
static Word derived_output(Arena *arena, const Walk *walk) {
  const Command *command = walk->command;
  const Hole *given = NULL;
  for (size_t i = 1; i < command->words.count; i++)
    given = hole_join(arena, given, value_summary(arena, command->words.items[i]));
  if (command->input && (!command->inherits_input || has_code_that_reads(arena, walk)))
    given = hole_join(arena, given, value_summary(arena, *command->input));
  Word output = unknown_output(arena, command, given ? given->marks & MARK_DOWNLOAD : 0);
  if (!given || given->trust <= TRUST_UNKNOWN)
    return output;
  if (lines_may_be_split_by(command))
    given = hole_widen(arena, given, MAY_NEWLINE);
  given = hole_step(arena, hole_part(arena, given), command->span, "goes through", walk->program);
  return word_from_hole(arena, hole_join(arena, given, output.pieces[0].hole), command->span);
}

static Word first_operand(const Walk *walk) {
  return walk->operands.count ? walk->operands.items[0] : (Word){0};
}

static Word temporary_path(Arena *arena, const Walk *walk) {
  Span span = walk->command->span;
  const Hole *hole = hole_new(arena, TRUST_TRUSTED, 0, "$(mktemp)", span, NULL);
  return word_from_hole(
      arena, hole_mark(arena, hole, walk_option(walk, "-d") ? MARK_FRESH_FOLDER : 0, 0), span);
}

static Word first_or_last_lines(Arena *arena, const Walk *walk, Word input) {
  const Word *count = walk_option_value(walk, "-n");
  bool one_line = count && word_is(*count, "1");
  VEC_EACH (const Word, word, walk->command->words)
    one_line = one_line || word_is(*word, "-1");
  Span span = walk->command->span;
  if (one_line)
    return value_line(arena, input, span);
  if (measure_kept_by_head(walk, input))
    return value_opaque(arena, span);
  return str_is(walk->program, "head") ? word_from_hole(arena, value_summary(arena, input), span)
                                       : value_part(arena, input, span);
}

static Word encoded(Arena *arena, const Walk *walk, Word input) {
  Span span = walk->command->span;
  const Hole *whole = value_summary(arena, input);
  const Hole *hole = hole_part(arena, whole);
  bool decodes = walk_option(walk, "-d") || walk_option(walk, "-D") || walk_option(walk, "-r");
  // jq's `@base64` keeps what it knows of the JSON that it encodes.
  if (decodes)
    hole =
        hole_widen(arena, whole->structure && value_chomp(arena, input).count == 1 ? whole : hole,
                   hole->may & MAY_LETTERS ? MAY_ANYTHING : 0);
  else if (hole->trust <= TRUST_UNKNOWN)
    hole = hole_opaque();
  else
    hole = hole_confine(arena, hole, MAY_LETTERS | MAY_BE_EMPTY);
  return word_from_hole(arena, hole, span);
}

const Data *mentioned_variables(Arena *arena, const Command *command, Word text, const Data *rest) {
  Data *variables = data_record(arena, rest);
  for (size_t i = 0; i < text.count; i++) {
    for (Str left = text.pieces[i].text; left.len;) {
      Str name = str_name_at(left, 0);
      Word value = {0};
      if (name.len && command_variable(command, name, command->span, &value) &&
          word_trust(value) > TRUST_UNKNOWN)
        data_put(arena, variables, name, data_from_word(arena, value), command->span);
      left = str_skip(left, name.len + 1);
    }
  }
  return variables;
}

// A program text can print what is written in it, and with `accessor` the variables that it names.
static Word scripted(Arena *arena, const Walk *walk, Word input, const char *accessor) {
  Word program = first_operand(walk);
  const Hole *hole = hole_join(arena, value_summary(arena, input), value_summary(arena, program));
  if (word_contains(arena, program, accessor))
    hole = hole_join(arena, hole,
                     data_summary(arena, mentioned_variables(arena, walk->command, program, NULL),
                                  program.span));
  return word_from_hole(arena, hole_part(arena, hole), walk->command->span);
}

static Word awk_output(Arena *arena, const Walk *walk, const OutputsRow *row, Word input) {
  const Hole *hole = awk_trusted_output(arena, walk, input);
  if (hole)
    return word_from_hole(arena, hole, walk->command->span);
  hole = value_summary(
      arena, scripted(arena, walk, awk_reads_input(arena, walk) ? input : (Word){0}, "ENVIRON"));
  Words set = {0};
  VEC_EACH (const Word, operand, walk->operands)
    if (operand != walk->operands.items && sets_awk_variable(row, *operand))
      VEC_PUSH(arena, set, *operand);
  VEC_EACH (const OptionUse, use, walk->options)
    if (use->values.count && str_is(use->name, "-v"))
      VEC_PUSH(arena, set, use->values.items[0]);
  VEC_EACH (const Word, variable, set)
    if (word_trust(*variable) > TRUST_UNKNOWN)
      hole = hole_join(arena, hole_part(arena, value_summary(arena, *variable)), hole);
  return word_from_hole(arena, hole, walk->command->span);
}

// In YAML or JSON, a backslash lets the text spell a line end.
static Word unescaped(Arena *arena, Word input) {
  const Hole *hole = value_summary(arena, input);
  return word_from_hole(
      arena, hole_widen(arena, hole, hole_threat(hole, MAY_SYNTAX) ? MAY_NEWLINE : 0), input.span);
}

static Word filtered(Arena *arena, const Walk *walk, const OutputsRow *row, Word input) {
  Span span = walk->command->span;
  const Hole *trusted = NULL;
  switch (row->prints) {
  case OUTPUTS_PRINTS_COPY:
    return input;
  case OUTPUTS_PRINTS_LINES:
    return word_from_hole(arena, value_summary(arena, input), span);
  case OUTPUTS_PRINTS_HEAD:
    return first_or_last_lines(arena, walk, input);
  case OUTPUTS_PRINTS_ENCODING:
    return encoded(arena, walk, input);
  case OUTPUTS_PRINTS_OD:
    return measure_od_shows_text(walk) ? value_part(arena, input, span) : value_opaque(arena, span);
  case OUTPUTS_PRINTS_CUT:
    trusted = measure_kept_by_cut(arena, walk, input);
    return trusted ? word_from_hole(arena, trusted, span) : value_part(arena, input, span);
  case OUTPUTS_PRINTS_AWK:
    return awk_output(arena, walk, row, input);
  case OUTPUTS_PRINTS_YQ:
    return scripted(arena, walk, unescaped(arena, input), "env(");
  case OUTPUTS_PRINTS_ENVSUBST:
    return word_from_hole(
        arena,
        hole_join(
            arena, value_summary(arena, input),
            data_summary(arena, mentioned_variables(arena, walk->command, input, NULL), span)),
        span);
  case OUTPUTS_PRINTS_GREP:
    return filter_grep(arena, walk, input);
  case OUTPUTS_PRINTS_SED:
    return filter_sed(arena, walk, input);
  case OUTPUTS_PRINTS_TR:
    return filter_tr(arena, walk, input);
  case OUTPUTS_PRINTS_XARGS:
    return invocation_option(arena, walk, "-n -L")
               ? word_from_hole(
                     arena,
                     hole_widen(arena, hole_part(arena, value_summary(arena, input)), MAY_NEWLINE),
                     span)
               : value_confine(arena, value_part(arena, input, span), MAY_ONE_LINE);
  default:
    return value_part(arena, input, span);
  }
}

static Word any_operand(Arena *arena, const Walk *walk) {
  return walk->operands.count > 1 ? list_any(arena, walk->operands) : first_operand(walk);
}

static Word variable_output(Arena *arena, const Walk *walk) {
  Word name = first_operand(walk);
  Word value = {0};
  if (walk->operands.count == 1 && word_is_known(name) &&
      command_variable(walk->command, name.prefix, name.span, &value))
    return value;
  return derived_output(arena, walk);
}

static Word known_output(Arena *arena, const Walk *walk, const OutputsRow *row) {
  const Command *command = walk->command;
  Span span = command->span;
  switch (row->prints) {
  case OUTPUTS_PRINTS_FIXED:
    return value_opaque(arena, span);
  case OUTPUTS_PRINTS_SILENT:
    return (Word){0};
  case OUTPUTS_PRINTS_LISTING: {
    const Hole *names = untrusted_file_names(arena, walk);
    return names ? word_from_hole(arena, names, span) : unknown_output(arena, command, 0);
  }
  case OUTPUTS_PRINTS_DOWNLOAD:
    return unknown_output(arena, command, MARK_DOWNLOAD);
  case OUTPUTS_PRINTS_ECHO:
    return (command->in_dash && !command->wrapper ? filter_dash_echo : filter_echo)(
        arena, list_skip(command->words, 1), span);
  case OUTPUTS_PRINTS_PRINTF:
    return filter_printf(arena, list_skip(command->words, 1), span);
  case OUTPUTS_PRINTS_ABSOLUTE:
    return filter_absolute_path(arena, command, any_operand(arena, walk), span);
  case OUTPUTS_PRINTS_LOCATION:
    return value_usually(arena, filter_absolute_path(arena, NULL, VEC_LAST(command->words), span),
                         value_usual(VEC_LAST(command->words)));
  case OUTPUTS_PRINTS_PWD:
    if (command->folder)
      return filter_absolute_path(arena, &(Command){.setting = command->setting}, *command->folder,
                                  span);
    return word_from_hole(
        arena,
        hole_from(arena, TRUST_TRUSTED, 0, (Origin){ORIGIN_VARIABLE, "PWD", "$PWD"}, span, NULL),
        span);
  case OUTPUTS_PRINTS_DIRNAME:
    return filter_folder_of(arena, any_operand(arena, walk), span);
  case OUTPUTS_PRINTS_BASENAME:
    return value_confine(arena, value_part(arena, first_operand(walk), span), ~(unsigned)MAY_SLASH);
  case OUTPUTS_PRINTS_MKTEMP:
    return temporary_path(arena, walk);
  case OUTPUTS_PRINTS_VARIABLE:
    return variable_output(arena, walk);
  case OUTPUTS_PRINTS_COUNTS:
  case OUTPUTS_PRINTS_DIGESTS:
    return measure_with_names(arena, walk, str_is(walk->program, "du") ? "\t" : " ");
  case OUTPUTS_PRINTS_QUOTED:
    return value_mark(arena, value_part(arena, list_any(arena, list_skip(command->words, 1)), span),
                      MARK_SHELL_QUOTED | MARK_MANY_WORDS, 0);
  case OUTPUTS_PRINTS_EXPR:
    return measure_expr(arena, walk);
  case OUTPUTS_PRINTS_STAT:
    return measure_stat(arena, walk);
  default: {
    Word input = filter_input(arena, walk, row);
    Word output = filtered(arena, walk, row, input);
    return row->prints == OUTPUTS_PRINTS_COPY ? output : lines_filtered(arena, walk, input, output);
  }
  }
}

static const OutputsRow *output_row(Arena *arena, const Walk *walk) {
  const OutputsRow *row = catalog_outputs_find(walk->program);
  Words rest = {0};
  if (!row || (*row->verbs && !invocation_has_verb(arena, walk, row->verbs, &rest)) ||
      (*row->with && !invocation_option(arena, walk, row->with)) ||
      (*row->unless && invocation_option(arena, walk, row->unless)))
    return NULL;
  return row;
}

// A filter puts a file's name before its lines when it is given several, or is asked to.
static bool shows_file_names(Arena *arena, const Walk *walk, const OutputsRow *row) {
  if (row->prints == OUTPUTS_PRINTS_HEAD)
    return walk_option(walk, "-v") || (walk->operands.count > 1 && !walk_option(walk, "-q"));
  return row->prints == OUTPUTS_PRINTS_GREP && lines_show_file_names(arena, walk);
}

// The arguments that a program prints beside what its row says. Null if none is untrusted.
static const Hole *shown_arguments(Arena *arena, const Walk *walk, const OutputsRow *row) {
  const Hole *hole = hole_opaque();
  if (str_in(STR("operands"), row->shown) || shows_file_names(arena, walk, row)) {
    bool has_pattern =
        row->prints == OUTPUTS_PRINTS_GREP && !walk_option(walk, "-e") && !walk_option(walk, "-f");
    // date takes one format. BSD's also takes the date to read as an operand.
    bool has_format = str_is(walk->program, "date") && walk->operands.count &&
                      str_starts_with(VEC_LAST(walk->operands).prefix, "+");
    for (size_t i = has_format ? walk->operands.count - 1 : has_pattern; i < walk->operands.count;
         i++)
      hole = hole_join(arena, hole, value_summary(arena, walk->operands.items[i]));
  }
  VEC_EACH (const OptionUse, use, walk->options)
    if (use->values.count && str_in(use->name, row->shown))
      hole = hole_join(arena, hole, hole_part(arena, value_summary(arena, use->values.items[0])));
  // In a format, `%n` is a line end, and the `+` before it is not printed.
  if (str_is(walk->program, "date"))
    hole = hole_widen(arena, hole_part(arena, hole), hole->may & MAY_SYNTAX ? MAY_NEWLINE : 0);
  // A variable that the script leaves unset is no reason to doubt a new temporary folder.
  return hole->trust > TRUST_UNKNOWN ? hole : NULL;
}

static Word standard_output(Lint *lint, const Walk *walk) {
  Word output = {0};
  if (transfer_output(lint->arena, walk, &output) || stranger_output(lint, walk, &output))
    return output;
  if (agent_launched(lint->arena, walk))
    return agent_answer(lint->arena, walk->program, walk->command->span);
  const OutputsRow *row = output_row(lint->arena, walk);
  if (!row)
    return derived_output(lint->arena, walk);
  output = known_output(lint->arena, walk, row);
  if (row->prints == OUTPUTS_PRINTS_ENVSUBST)
    output = template_filled(lint, walk, output);
  const Hole *shown = shown_arguments(lint->arena, walk, row);
  if (shown)
    output = word_from_hole(lint->arena,
                            hole_join(lint->arena, shown, value_summary(lint->arena, output)),
                            walk->command->span);
  if (row->prints == OUTPUTS_PRINTS_ECHO || row->prints == OUTPUTS_PRINTS_PRINTF ||
      row->prints == OUTPUTS_PRINTS_COPY || !output.count)
    return output;
  WordBuilder line = {.arena = lint->arena};
  word_add_word(&line, output);
  word_add_literal(&line, STR("\n"), walk->command->span);
  return word_finish(&line, walk->command->span);
}

Word command_output(Lint *lint, const Walk *walk) {
  Word output = standard_output(lint, walk);
  if (!walk->command->merges_errors || word_trust(output) > TRUST_UNKNOWN)
    return output;
  // An error's message may quote any argument.
  VEC_EACH (const Word, word, walk->command->words)
    if (word_trust(*word) > TRUST_UNKNOWN)
      return derived_output(lint->arena, walk);
  return output;
}
