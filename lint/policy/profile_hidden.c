// What shell text can run without spelling it out. Under a list of programs that is refused; under
// `deny` and `ask` rules a person is asked.
#include "catalog/tables/indirect_builtins.h"
#include "lint/model/lint.h"
#include "lint/policy/profile_arguments.h"
#include "lint/policy/variables.h"

static const char pattern_name[] = "pattern";

const Hole *hole_for_pattern(Arena *arena, Str text) {
  Hole hole = {
      .origin = {ORIGIN_OTHER, pattern_name, pattern_name}, .has_value = true, .value = text};
  return ARENA_CLONE(arena, hole);
}

static bool is_pattern(const Piece *piece) {
  return piece->hole && piece->hole->origin.name == pattern_name;
}

// A bracket matches nothing unless it is closed.
bool word_is_pattern(Word word) {
  bool has_bracket = false;
  for (size_t i = 0; i < word.count; i++) {
    Str text = is_pattern(&word.pieces[i]) ? word.pieces[i].text : STR("");
    has_bracket = has_bracket || str_contains(text, "[");
    if (str_contains_any(text, "*?(~") || (has_bracket && str_contains(text, "]")))
      return true;
  }
  return false;
}

bool word_may_be_several(Word word) {
  for (size_t i = 0; i < word.count; i++)
    if (word.pieces[i].splits && word.pieces[i].hole && !word.pieces[i].hole->has_value)
      return true;
  return word.repeats || word_is_pattern(word);
}

static bool is_certain(const Piece *piece) {
  return !piece->hole || (piece->hole->has_value && !is_pattern(piece));
}

Str word_certain_start(Word word) {
  size_t length = 0;
  for (size_t i = 0; i < word.count && is_certain(&word.pieces[i]); i++)
    length += word.pieces[i].text.len;
  return word.open || word_is_pattern(word) ? str_slice(word.prefix, 0, length) : word.prefix;
}

// `shopt -s nocaseglob` makes a pattern ignore letter case.
bool word_may_be(Word word, Str text) {
  if (!word.open && !word_is_pattern(word))
    return str_equals(word.prefix, text);
  const Piece *last = &word.pieces[word.count - 1];
  Str start = word_certain_start(word);
  Str end = is_certain(last) ? last->text : STR("");
  return start.len + end.len <= text.len &&
         str_equals_nocase(str_slice(text, 0, start.len), start) &&
         str_equals_nocase(str_skip(text, text.len - end.len), end);
}

// `$NAME` and `${NAME}` are only replaced. An escape can spell any character.
bool word_may_expand_to_code(Word word) {
  Str text = word.prefix;
  for (size_t at = 0; at < text.len; at++) {
    size_t end = at + 2;
    if (str_starts_with(str_skip(text, at), "${"))
      end += str_name_at(text, end).len;
    if (char_in(text.data[at], "`\\") ||
        (text.data[at] == '$' && (char_in(str_at(text, at + 1), "([") ||
                                  (str_at(text, at + 1) == '{' && str_at(text, end) != '}'))))
      return true;
  }
  return word.open || word_is_pattern(word);
}

bool profile_needs_every_command(const Policy *policy) {
  const ProfileTerms *terms = policy ? policy->profile : NULL;
  return terms &&
         (terms->trusts_sandbox ? terms->denied.count + terms->asked.count : terms->allow_shell);
}

bool profile_may_pass_variable(const Policy *policy, Str name) {
  VEC_EACH (const Assignment, fixed, policy->profile->fixed_variables)
    if (str_equals(fixed->name.prefix, name))
      return true;
  return profile_grants_have(policy->variables, name) ||
         str_in(name, "PATH HOME TMPDIR LANG LC_ALL TZ USER LOGNAME TERM SAFE_EXEC_DEPTH "
                      "JAVA_TOOL_OPTIONS http_proxy https_proxy HTTP_PROXY HTTPS_PROXY");
}

void profile_report_hidden(Lint *lint, const Policy *policy, Span span, const char *what,
                           const char *help) {
  Finding finding = {.rule = "permits_fit",
                     .severity = SEVERITY_ERROR,
                     .span = span,
                     .message = arena_format(lint->arena,
                                             "%s, so the profile `%s` cannot tell what would run",
                                             what, str_excerpt(lint->arena, policy->profile->name)),
                     .help = help};
  lint_report(lint, policy->profile->trusts_sandbox ? finding_as_question(finding) : finding);
}

static bool has_effect(const IndirectBuiltinsRow *row, Words words) {
  const char *letters = row->letters ? row->letters : "";
  for (size_t i = 1; i < words.count && !(word_is(words.items[i], "--") && *letters != '*'); i++) {
    Word word = words.items[i];
    Str start = word_certain_start(word);
    bool is_option = str_starts_with(start, "-");
    if (*letters == '*' || (row->words && str_in(start, row->words)) ||
        (is_option && str_contains_any(start, letters)) ||
        ((word.open || start.len < word.prefix.len) && (is_option || !start.len || row->words)))
      return true;
  }
  return false;
}

static void judge_builtin(const Policy *policy, const Walk *walk, Sink *sink) {
  const Command *command = walk->command;
  const IndirectBuiltinsRow *row = catalog_indirect_builtins_find(walk->program);
  // A shell takes the options of `set`.
  if (walk_has_tag(walk, "shell") && walk->scripts.count) {
    VEC_EACH (const OptionUse, use, walk->options)
      if (str_is(use->name, "-k") ||
          (use->values.count && word_may_be(use->values.items[0], STR("keyword"))))
        row = catalog_indirect_builtins_find(STR("set"));
  } else if (row && !(command->in_shell && has_effect(row, command->words))) {
    row = NULL;
  }
  if (row)
    profile_report_hidden(
        sink->lint, policy, command->span,
        arena_format(sink->arena, "`%.*s` %s", STR_ARG(walk->program), row->effect),
        "run the command directly");
}

static void judge_variables(const Policy *policy, const Command *command, Sink *sink) {
  VEC_EACH (const Assignment, each, command->environment) {
    Str name = each->name.prefix;
    bool is_expanded = str_in(name, "PS0 PS1 PS2 PS4 BASH_ENV");
    if (each->name.open && !policy->any_program)
      profile_report_hidden(sink->lint, policy, command->span,
                            "the name of this variable is not known", "write the name out");
    else if (variable_is_run_by_bash(name) &&
             (!is_expanded || word_may_expand_to_code(each->value)))
      profile_report_hidden(
          sink->lint, policy, each->name.span,
          arena_format(sink->arena, "bash can run what `%s` holds", str_excerpt(sink->arena, name)),
          "leave the variable as it is");
  }
}

static bool is_acted_on(const Walk *walk, size_t index) {
  VEC_EACH (const ValueUse, use, walk->values)
    if (use->word == index && (use->spec->kind != KIND_PREFIX || !use->value.prefix.len))
      return true;
  return false;
}

static bool may_change_what_runs(const Walk *walk, size_t index) {
  Word word = walk->command->words.items[index];
  Argument argument = walk->arguments[index];
  if (argument.role == ROLE_NESTED || !word_may_be_several(word))
    return false;
  // Any further word would be the program.
  if (walk_has_tag(walk, "wrapper"))
    return true;
  if (!word_is_pattern(word) || !argument.grammar)
    return false;
  Str start = word_certain_start(word);
  Str spelling;
  bool may_be_option = argument.reads_options_after &&
                       (!start.len || (str_starts_with(start, "-") && !str_contains(start, "=")));
  return argument.role == ROLE_SUBCOMMAND || is_acted_on(walk, index) ||
         (!walk->subcommand.len && argument.grammar->subcommand_count) ||
         (may_be_option && grammar_danger(argument.grammar, STR(""), SIZE_MAX, &spelling));
}

static void judge_expanding_words(const Policy *policy, const Walk *walk, Sink *sink) {
  Words words = walk->command->words;
  for (size_t i = 1; i < words.count; i++)
    if (may_change_what_runs(walk, i))
      profile_report_hidden(sink->lint, policy, words.items[i].span,
                            arena_format(sink->arena,
                                         "the shell turns `%s` into words that `%s` acts on",
                                         word_excerpt(sink->arena, words.items[i]),
                                         str_excerpt(sink->arena, walk->program)),
                            "put it in quotes, or write `./` before a pattern for files");
}

bool profile_holds_no_command(const Policy *policy, const Hole *hole) {
  Str name = str_from(hole->origin.name);
  return hole->origin.kind == ORIGIN_VARIABLE &&
         (str_in(name, "HOME PWD TMPDIR $ ! ? #") || profile_grants_have(policy->variables, name));
}

// A list of programs refuses such a script outright.
static void judge_gaps_in_scripts(const Policy *policy, const Walk *walk, Sink *sink) {
  if (walk_has_tag(walk, "shell") && !walk->scripts.count && walk->command->input &&
      walk->command->inherits_input)
    profile_report_hidden(sink->lint, policy, walk->command->span,
                          "this shell reads an input that other commands share",
                          "pass the text with `-c`");
  VEC_EACH (const Script, script, walk->scripts) {
    const Word *text = script->place == SCRIPT_INLINE  ? &script->word
                       : script->place == SCRIPT_INPUT ? walk->command->input
                                                       : NULL;
    for (size_t i = 0; text && script->language == &language_shell && i < text->count; i++) {
      const Hole *hole = text->pieces[i].hole;
      if (hole && !hole->has_value && !(hole->marks & MARK_SHELL_QUOTED) &&
          !profile_holds_no_command(policy, hole))
        profile_report_hidden(sink->lint, policy, walk->command->span,
                              "a part of the text that this hands to a shell is not known",
                              "pass the value as an argument, or quote it with `printf %q`");
    }
  }
}

void profile_judge_hidden(const Policy *policy, const Walk *walk, Sink *sink) {
  if (!walk->command->setting->running || !profile_needs_every_command(policy))
    return;
  judge_builtin(policy, walk, sink);
  judge_variables(policy, walk->command, sink);
  if (policy->profile->trusts_sandbox && !walk_has_tag(walk, "elsewhere"))
    judge_gaps_in_scripts(policy, walk, sink);
  if (!policy->any_program && walk->command->in_shell)
    judge_expanding_words(policy, walk, sink);
}
