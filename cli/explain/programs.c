#include "catalog/tables/program_checks.h"
#include "catalog/tables/witnesses.h"
#include "cli/explain/explain.h"

// `name` may be one of a family's other names.
static bool witness_is_for(const WitnessesRow *witness, const Grammar *program) {
  return catalog_program(str_from(witness->program)) == program;
}

static bool is_proven(const Grammar *program) {
  for (size_t i = 0; i < CATALOG_WITNESSES_COUNT; i++)
    if (witness_is_for(&catalog_witnesses[i], program))
      return true;
  return false;
}

static void add_witnesses(Buffer *out, const Grammar *program) {
  if (!is_proven(program)) {
    buffer_add_text(out, "\nNot proven: no witness is run against the real program.\n");
    return;
  }
  buffer_add_text(out, "\nProven against the real program (% is a temporary folder)\n");
  for (size_t i = 0; i < CATALOG_WITNESSES_COUNT; i++) {
    const WitnessesRow *witness = &catalog_witnesses[i];
    if (witness_is_for(witness, program))
      buffer_format(out, "  unsafe  %s\n    with  V=%s\n   fixed  %s\n", witness->unsafe,
                    witness->attack, witness->fixed);
  }
}

static const char *checked_against(Arena *arena, const Grammar *program) {
  static const char *const sources[] = {[PROGRAM_CHECKS_AGAINST_HELP] = "the program's help",
                                        [PROGRAM_CHECKS_AGAINST_MANUAL] = "the program's manual",
                                        [PROGRAM_CHECKS_AGAINST_SOURCE] = "the program's source"};
  const ProgramChecksRow *row = catalog_program_checks_find(str_from(program->name));
  return row ? arena_format(arena, "%s%s%s", sources[row->against],
                            *row->version ? ", version " : "", row->version)
             : "";
}

static void add_field(Buffer *out, const char *name, const char *text) {
  if (*text)
    explain_wrap(out, arena_format(out->arena, "  %-14s", name), text);
}

// Null for a kind in which an untrusted value is no finding.
static const char *kind_text(Arena *arena, const ValueSpec *value) {
  switch (value->kind) {
  case KIND_CODE:
    return "program text";
  case KIND_RUNS:
  case KIND_PACKAGE:
    return "something that gets run";
  case KIND_CONFIG:
    return "a file that gets loaded";
  case KIND_PREFIX:
    return arena_format(arena, "acted on if it begins with one of `%s`", value->detail);
  case KIND_FIELD:
    return arena_format(arena, "acted on if one of `%s` follows its `=`", value->detail);
  case KIND_SETTING:
    return "a setting, of which some keys run code";
  case KIND_OPTIONS:
    return "a list of options for another program";
  case KIND_SHELL:
  case KIND_SHELL_WORDS:
  case KIND_JOB:
    return "shell text";
  case KIND_TARGET:
    return "a variable if it holds `=`";
  case KIND_SCRIPT:
  case KIND_INPUT_SCRIPT:
    return "a script and its arguments";
  case KIND_COMMAND:
  case KIND_INPUT_COMMAND:
  case KIND_COMMAND_UNTIL:
  case KIND_COMMAND_TEXT:
    return "a command, which is judged in turn";
  default:
    return NULL;
  }
}

static void add_operands(Buffer *out, const OperandSpec *line) {
  const char *condition =
      *line->condition ? arena_format(out->arena, ", with %s", line->condition) : "";
  for (size_t i = 0; i < line->count; i++) {
    const char *text = kind_text(out->arena, &line->values[i]);
    if (text)
      add_field(out, "An operand is", arena_format(out->arena, "%s%s", text, condition));
  }
}

static void add_grammar(Buffer *out, const Grammar *grammar) {
  add_field(out, "Also named", grammar->aliases);
  add_field(out, "Options",
            grammar->syntax & SYNTAX_OPTIONS_FIRST || grammar->subcommand_count
                ? (grammar->subcommand_count ? "" : "stop at the first operand")
                : "may follow operands");
  add_field(out, "Ended by", *grammar->ends ? grammar->ends : "nothing, not even --");
  for (size_t i = 0; i < grammar->operands_count; i++)
    add_operands(out, &grammar->operands[i]);
  Str spelling = {0};
  if (grammar_danger(grammar, STR(""), SIZE_MAX, &spelling))
    add_field(out, "Fix", grammar_fix(out->arena, grammar));
}

static void add_dangers(Buffer *out, const Grammar *grammar) {
  const char *heading = "\nDangerous options\n";
  for (; grammar; grammar = grammar_inherited(grammar)) {
    for (size_t i = 0; i < grammar->danger_count; i++, heading = "") {
      const OptionSpec *option = grammar->dangers[i];
      buffer_format(out, "%s  %s\n", heading, option->spellings);
      explain_wrap(out, "      ", option->why);
      if (*option->instead)
        explain_wrap(out, "      instead: ", option->instead);
    }
  }
}

static void add_subcommands(Buffer *out, const Grammar *grammar) {
  if (!grammar->subcommand_count)
    return;
  buffer_add_text(out, "\nSubcommands, with dangerous options of their own (name one for more)\n");
  Buffer others = {.arena = out->arena};
  for (size_t i = 0; i < grammar->subcommand_count; i++) {
    const Grammar *subcommand = grammar_subcommand_at(grammar, i);
    Buffer names = {.arena = out->arena};
    for (size_t d = 0; d < subcommand->danger_count; d++)
      buffer_format(&names, "%s ", subcommand->dangers[d]->name);
    if (names.len)
      explain_wrap(out, arena_format(out->arena, "  %-15s ", subcommand->name), names.data);
    else
      buffer_format(&others, "%s ", subcommand->name);
  }
  if (others.len)
    explain_wrap(out, "  With none: ", others.data);
}

void explain_grammar(Buffer *out, const Grammar *grammar) {
  const Grammar *program = grammar_program(grammar);
  const char *about = *grammar->about ? grammar->about : program->about;
  buffer_format(out, "%s%s%s: %s\n\n", program->name, grammar->parent ? " " : "", grammar->path,
                about);
  add_grammar(out, grammar);
  add_field(out, "Tags", grammar->tags);
  add_field(out, "Compared with", checked_against(out->arena, program));
  add_dangers(out, grammar);
  add_subcommands(out, grammar);
  add_witnesses(out, program);
}

void explain_program_list(Buffer *out) {
  Buffer names = {.arena = out->arena};
  for (size_t i = 0; i < catalog_program_name_count; i++) {
    ProgramName row = catalog_program_name(i);
    if (strcmp(row.name, row.program->name) == 0)
      buffer_format(&names, "%s%s ", row.name, is_proven(row.program) ? "*" : "");
  }
  buffer_add_text(out, "Programs (* is proven against the real program)\n");
  explain_wrap(out, "  ", buffer_str(&names).data);
}
