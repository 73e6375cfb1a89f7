// A value that a program reads as an option. Before a command runs, that is any value that could be
// a dangerous option; when it runs, any value that decides the role of its word.
#include "catalog/tables/shell_builtins.h"
#include "rules/support/separator_fix.h"
#include "rules/support/threat.h"

typedef enum {
  WAY_BEGINS_WORD,
  WAY_SPLITS,
  WAY_COMPLETES_NAME,
  WAY_SETS_VARIABLE,
  WAY_DECIDES_ROLE, // at run time
} Way;

typedef struct {
  Threat threat;
  Way way;
  const OptionSpec *option;
  Str spelling;
} Injection;

static void consider(Injection *worst, Injection next) {
  if (threat_worse(worst->threat, next.threat).hole != worst->threat.hole)
    *worst = next;
}

// Counts only if some dangerous option begins with `start`, and can hold the text `fixed`.
static void consider_option(Injection *worst, const Grammar *grammar, Injection next, Str start,
                            size_t longest, Str fixed) {
  if (!next.threat.hole)
    return;
  next.option = grammar_danger_holding(grammar, start, longest, fixed, &next.spelling);
  if (next.option)
    consider(worst, next);
}

static void consider_new_word(Injection *worst, const Argument *argument, Word word) {
  const Grammar *grammar = argument->grammar;
  if (argument->reads_options || (word.repeats && argument->reads_options_after)) {
    Str fixed = word_fixed_text(word);
    Injection dash = {.threat = word_leading_threat(word, MAY_LEAD_DASH, MAY_LETTERS)};
    Injection sigil = {.threat = word_leading_threat(word, MAY_LEAD_SIGIL, MAY_LETTERS)};
    consider_option(worst, grammar, dash, STR("-"), SIZE_MAX, fixed);
    consider_option(worst, grammar, dash, STR("+"), SIZE_MAX, fixed);
    consider_option(worst, grammar, sigil, STR("@"), SIZE_MAX, fixed);
  }
  if (argument->reads_options_after) {
    Injection split = {.threat = word_splitting_threat(word, MAY_DASH | MAY_LETTERS),
                       .way = WAY_SPLITS};
    consider_option(worst, grammar, split, STR(""), SIZE_MAX, STR(""));
  }
}

static void consider_open_name(Injection *worst, Arena *arena, const Argument *argument,
                               Word word) {
  Word rest = word_skip(arena, word, word.prefix.len);
  Injection next = {.threat = word_leading_threat(rest, MAY_LETTERS, 0), .way = WAY_COMPLETES_NAME};
  if (argument->open_name == OPEN_NAME_LETTERS)
    consider_option(worst, argument->grammar, next, STR("-"), strlen("-x"), word_fixed_text(word));
  else
    consider_option(worst, argument->grammar, next, word.prefix, SIZE_MAX, word_fixed_text(word));
}

// A shell cuts an unquoted value at white space, and puts the names of files in place of a pattern.
static Threat value_that_splits(Word word) {
  for (size_t i = 0; i < word.count; i++) {
    const Piece *piece = &word.pieces[i];
    if (!piece->splits || !piece->hole || piece->hole->trust == TRUST_TRUSTED)
      continue;
    for (size_t at = 0; at < piece->text.len; at++) {
      bool starts_word = at ? char_is_space(piece->text.data[at - 1]) : i == 0;
      if (starts_word && char_in(piece->text.data[at], at ? "-+*?[" : "*?["))
        return (Threat){piece->hole, piece};
    }
  }
  return (Threat){0};
}

static Injection find_injection(Arena *arena, const Argument *argument, Word word, bool is_target) {
  Injection worst = {.threat = word_bound_threat(word, argument->name_length),
                     .way = WAY_DECIDES_ROLE};
  // An empty value can also take a role away: `-{value}` is then an operand.
  if (!worst.threat.hole && word_is(word, "-") && !word.pieces[0].hole && argument->reads_options)
    worst.threat = word_bound_threat(word, SIZE_MAX);
  if (argument->reads_options_after)
    consider(&worst, (Injection){.threat = value_that_splits(word), .way = WAY_SPLITS});
  if (!word.open || !argument->grammar)
    return worst;
  consider_new_word(&worst, argument, word);
  if (argument->open_name != OPEN_NAME_NONE)
    consider_open_name(&worst, arena, argument, word);
  if (is_target && !str_contains(word.prefix, "="))
    consider(&worst,
             (Injection){.threat = word_threat(word, MAY_EQUALS), .way = WAY_SETS_VARIABLE});
  return worst;
}

static const char *role_name(const Argument *argument, Word word) {
  if (argument->role == ROLE_OPERAND)
    return str_contains(word.prefix, "=") ? "a variable" : "standard input";
  return argument->role == ROLE_OPTION       ? "an option"
         : argument->role == ROLE_SUBCOMMAND ? "the subcommand"
                                             : "a separator";
}

static const char *describe(Arena *arena, const Walk *walk, size_t index, Injection injection) {
  const char *subject = threat_subject(arena, injection.threat);
  const Argument *argument = &walk->arguments[index];
  Word word = walk->command->words.items[index];
  // Before a subcommand, it is the outer program that reads the word.
  const char *program =
      argument->grammar ? grammar_display_name(arena, argument->grammar) : walk_name(arena, walk);
  if (injection.way == WAY_DECIDES_ROLE)
    return arena_format(arena, "%s makes %s read `%s` as %s", subject, program,
                        word_excerpt(arena, word), role_name(argument, word));
  if (injection.way == WAY_SPLITS && !injection.option)
    return arena_format(arena, "%s is not quoted, and its value can give %s an option", subject,
                        program);
  if (injection.way == WAY_SETS_VARIABLE)
    return arena_format(arena,
                        "%s can set a variable of %s, such as `SHELL`, and so run any command",
                        subject, program);
  const char *verb = injection.way == WAY_SPLITS           ? "is not quoted and can split into"
                     : injection.way == WAY_COMPLETES_NAME ? "can complete the name of"
                                                           : "can become";
  return arena_format(arena, "%s %s an option of %s, such as `%.*s`, which %s", subject, verb,
                      program, STR_ARG(injection.spelling), injection.option->why);
}

static const char *advise(Arena *arena, const Argument *argument, Injection injection) {
  if (injection.way == WAY_SPLITS)
    return "put the expansion in double quotes";
  if (injection.way == WAY_COMPLETES_NAME)
    return "write the option's name in full, and pass the value as its argument";
  if (injection.way == WAY_DECIDES_ROLE && argument->role != ROLE_OPTION)
    return "write this word out in the command, and pass only data as a value";
  const char *fix = grammar_fix(arena, argument->grammar);
  return injection.threat.piece->splits ? arena_format(arena, "quote the expansion, and %s", fix)
                                        : fix;
}

// The shell's own commands and the repository's scripts are read, and need no entry.
static bool needs_entry(const Walk *walk) {
  return walk->program.len && !catalog_shell_builtins_find(walk->program) &&
         !language_of_file(walk->program, STR(""));
}

// Nothing is known of the program's options, so this can only be a note.
static void note_missing_entry(const Walk *walk, size_t index, Sink *sink) {
  const Argument *argument = &walk->arguments[index];
  Word word = walk->command->words.items[index];
  Threat threat = word.open && argument->reads_options
                      ? word_leading_threat(word, MAY_LEAD_DASH, MAY_LETTERS)
                      : (Threat){0};
  if (!threat.hole && word.open && argument->reads_options_after)
    threat = word_splitting_threat(word, MAY_DASH | MAY_LETTERS);
  if (!threat.hole || threat.hole->trust != TRUST_OUTSIDER || !needs_entry(walk))
    return;
  Arena *arena = sink->arena;
  Finding finding = threat_finding(threat, word, walk->command->span);
  finding.severity = SEVERITY_NOTE;
  finding.message =
      arena_format(arena, "%s can begin an argument of `%s%s%s`, which has no entry in the catalog",
                   threat_subject(arena, threat), str_excerpt(arena, walk->program),
                   walk->subcommand.len ? " " : "", str_excerpt(arena, walk->subcommand));
  finding.label = "may be parsed as an option";
  finding.help = "if the program has an option that runs code or writes a file, check that the "
                 "value does not begin with a dash";
  sink_report(sink, finding);
}

// `git --unlisted "$value"`, where the entry does not list all options that take a value.
static bool may_be_a_value(const Walk *walk, size_t index, const OptionUse *unlisted_before) {
  const Grammar *grammar = walk->arguments[index].grammar;
  return grammar && grammar->syntax & SYNTAX_PARTIAL && unlisted_before &&
         unlisted_before->written.len > strlen("-x");
}

// What the other words and rules already say about each word.
typedef struct {
  Trust claimed; // the worst value in it that a more specific rule reports
  bool is_target;
} WordNotes;

static void claim(WordNotes *notes, Threat threat) {
  if (threat.hole && threat.hole->trust > notes->claimed)
    notes->claimed = threat.hole->trust;
}

static WordNotes *take_notes(Arena *arena, const Walk *walk) {
  WordNotes *notes = ARENA_ARRAY(arena, WordNotes, walk->command->words.count);
  VEC_EACH (const ValueUse, use, walk->values) {
    ValueKind kind = use->spec->kind;
    notes[use->word].is_target = kind == KIND_TARGET;
    claim(&notes[use->word], value_use_threat(arena, use));
    if (kind == KIND_SHELL || kind == KIND_SHELL_WORDS || kind == KIND_JOB)
      claim(&notes[use->word], word_threat(use->value, DANGERS_OF_CODE));
  }
  for (size_t i = 1; i < walk->command->words.count; i++)
    claim(&notes[i], program_threat(walk, i));
  return notes;
}

// For each word, the option that ends it, if the catalog does not list it and it has no value yet.
static const OptionUse **find_unlisted_options(Arena *arena, const Walk *walk) {
  const OptionUse **unlisted = ARENA_ARRAY(arena, const OptionUse *, walk->command->words.count);
  VEC_EACH (const OptionUse, use, walk->options)
    unlisted[use->word] = option_may_take_marker(use) ? use : NULL;
  return unlisted;
}

static bool has_untrusted_argument(const Command *command) {
  for (size_t i = 1; i < command->words.count; i++)
    if (word_trust(command->words.items[i]) != TRUST_TRUSTED)
      return true;
  return false;
}

static void check_command(const Walk *walk, Sink *sink) {
  const Command *command = walk->command;
  if (!has_untrusted_argument(command))
    return;
  Arena *arena = sink->arena;
  const WordNotes *notes = take_notes(arena, walk);
  const OptionUse **unlisted = find_unlisted_options(arena, walk);
  size_t fixable = marker_earliest_place(walk);
  for (size_t i = 1; i < command->words.count; i++) {
    Word word = command->words.items[i];
    Injection injection = find_injection(arena, &walk->arguments[i], word, notes[i].is_target);
    if (!walk->arguments[i].grammar && !injection.threat.hole)
      note_missing_entry(walk, i, sink);
    if (!injection.threat.hole || injection.threat.hole->trust <= notes[i].claimed)
      continue;
    Finding finding = threat_finding(injection.threat, word, command->span);
    finding.message = describe(arena, walk, i, injection);
    finding.label =
        injection.way == WAY_DECIDES_ROLE ? "is not read as data" : "can be parsed as an option";
    finding.help = advise(arena, &walk->arguments[i], injection);
    if (injection.way == WAY_BEGINS_WORD && may_be_a_value(walk, i, unlisted[i - 1]))
      finding.severity = SEVERITY_NOTE;
    // One marker covers the words after it, and a second would be an operand.
    size_t place = walk_marker_place(walk, i);
    // After an option that is not listed, the marker could become that option's value.
    if (injection.way == WAY_BEGINS_WORD && place >= fixable && finding.severity != SEVERITY_NOTE &&
        !unlisted[place - 1])
      finding.fix = separator_fix(arena, walk, place);
    if (finding.fix)
      fixable = SIZE_MAX;
    sink_report(sink, finding);
  }
}

const Rule rule_arg_injection_001 = {
    .id = "arg-injection/001",
    .cwe = 88,
    .summary = "an untrusted value can become an option of the program",
    .what = "An untrusted value can begin a word, or split into one, at a place where the program "
            "still reads options, and the catalog knows a dangerous option there. It also fires "
            "when a value can turn a `make` target into `NAME=value`. An outsider's value that can "
            "begin an argument of a program with no entry in the catalog is a note. When a command "
            "is run, a "
            "value is blocked if it is in fact read as an option, a subcommand or a separator, "
            "whatever the program.",
    .why = "Quotes and argument lists keep a value away from the shell, but not from the program's "
           "own option parser. `git fetch origin \"$ref\"` runs any command when `ref` is "
           "`--upload-pack=...`. The remedy differs by program: `--`, `--end-of-options`, a fixed "
           "start such as `./`, or a check. `execvet explain PROGRAM` gives it.",
    .false_alarms = "A value that was checked in another job, or by a program that execvet cannot "
                    "see into. A value that is meant to carry options, such as an `extra-args` "
                    "input. The value of an option that the catalog does not list.",
    .bad = {".github/workflows/ci.yml", "on: issues\n"
                                        "jobs:\n"
                                        "  fetch:\n"
                                        "    runs-on: ubuntu-latest\n"
                                        "    steps:\n"
                                        "      - env:\n"
                                        "          REF: ${{ github.event.issue.title }}\n"
                                        "        run: git fetch origin \"$REF\"\n"},
    .good = {".github/workflows/ci.yml", "on: issues\n"
                                         "jobs:\n"
                                         "  fetch:\n"
                                         "    runs-on: ubuntu-latest\n"
                                         "    steps:\n"
                                         "      - env:\n"
                                         "          REF: ${{ github.event.issue.title }}\n"
                                         "        run: git fetch origin -- \"$REF\"\n"},
    .check_command = check_command,
    .check_all_commands = separator_withdraw_fixes,
};
