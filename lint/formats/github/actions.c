// Steps that use an action: what the catalog knows of the code that it runs and of its outputs.
#include "base/path.h"
#include "catalog/tables/action_artifacts.h"
#include "catalog/tables/action_code_inputs.h"
#include "catalog/tables/action_launches.h"
#include "catalog/tables/action_outputs.h"
#include "catalog/tables/action_readers.h"
#include "catalog/tables/builds.h"
#include "lint/formats/github/argument_lines.h"
#include "lint/formats/github/script.h"
#include "lint/model/github_fields.h"
#include "lint/model/value.h"
#include "lint/programs/launches/agents.h"
#include "lint/syntax/pattern.h"

static const Interpreter interpreters[] = {
    [ACTION_CODE_INPUTS_LANGUAGE_SHELL] = {.language = &language_shell, .parser = "the shell"},
    [ACTION_CODE_INPUTS_LANGUAGE_PYTHON] = {.language = &language_python, .parser = "Python"},
    [ACTION_CODE_INPUTS_LANGUAGE_JAVASCRIPT] = {.language = &language_javascript,
                                                .parser = "JavaScript"},
    [ACTION_CODE_INPUTS_LANGUAGE_POWERSHELL] = {.language = &language_powershell,
                                                .parser = "PowerShell"},
    [ACTION_CODE_INPUTS_LANGUAGE_OTHER] = {.parser = "the action's interpreter"},
};

// In lower case, without its version. The runner passes over empty parts of its path.
static Str action_name(Arena *arena, const YamlNode *uses) {
  Str name = str_trim(yaml_string(uses));
  name = str_lower(arena, str_slice(name, 0, str_find_char(name, '@')));
  return str_at(name, 0) == '.' || str_contains(name, "://")
             ? name
             : path_normalise(arena, str_from(str_translated(arena, name, '\\', '/')));
}

static const Data *run_code_inputs(const Scope *scope, const YamlNode *step, Str action,
                                   const Data *outputs) {
  const ActionCodeInputsRow *end = catalog_action_code_inputs + CATALOG_ACTION_CODE_INPUTS_COUNT;
  for (const ActionCodeInputsRow *row = catalog_action_code_inputs_find(action);
       row && row < end && str_is(action, row->action); row++) {
    const YamlNode *code = github_input(yaml_get(step, "with"), str_from(row->input));
    if (yaml_is(code, YAML_SCALAR))
      outputs = github_run_code(scope, step, code, interpreters[row->language], outputs);
  }
  return outputs;
}

// An action that is not listed may run an input that is named for code.
static void note_presumed_code_inputs(const Scope *scope, const YamlNode *step,
                                      const Data *outputs) {
  Lint *lint = scope->reader->lint;
  size_t first = lint->findings.count;
  for (Str rest = STR("run script command cmd"), name; str_next(&rest, ' ', &name);) {
    const YamlNode *code = github_input(yaml_get(step, "with"), name);
    if (yaml_is(code, YAML_SCALAR) && word_trust(github_text(scope, code)) == TRUST_OUTSIDER)
      github_run_code(scope, step, code, interpreters[ACTION_CODE_INPUTS_LANGUAGE_OTHER], outputs);
  }
  for (size_t i = first; i < lint->findings.count; i++)
    if (str_is(str_from(lint->findings.items[i].rule), "shell-injection/001"))
      finding_lower(lint->arena, &lint->findings.items[i],
                    "the action is not listed, and only the input's name says that it is code");
}

static const Data *answer_file(const Scope *scope, Str name, bool has_messages, Span span) {
  Arena *arena = scope->reader->arena;
  Word path = word_from_hole(arena, hole_new(arena, TRUST_TRUSTED, 0, name.data, span, NULL), span);
  Word answer = (has_messages ? agent_messages : agent_answer)(arena, name, span);
  map_put(arena, &scope->machine->files, disk_path(arena, STR("."), &path),
          ARENA_CLONE(arena, answer));
  return data_from_word(arena, path);
}

// The action leaves out a group that repeats an earlier one, but never gives it another's text.
static unsigned left_in_group(const Scope *scope, const ActionOutputsRow *row,
                              const YamlNode *step) {
  if (row->kind != ACTION_OUTPUTS_KIND_GROUP)
    return MAY_ANYTHING;
  Word regex = github_text(scope, github_input(yaml_get(step, "with"), STR("regex")));
  char last = row->output[strlen(row->output) - 1];
  unsigned number = char_is_digit(last) ? (unsigned)(last - '0') : 0;
  return regex.open ? MAY_ANYTHING
                    : pattern_read_group(regex.prefix, (RegexStyle){.perl_syntax = true}, number) |
                          MAY_BE_EMPTY;
}

// `name` is that of the output, or of all outputs for a row that matches many.
static const Data *listed_output(const Scope *scope, const ActionOutputsRow *row,
                                 const YamlNode *step, Str name) {
  Arena *arena = scope->reader->arena;
  Span span = yaml_get(step, "uses")->span;
  const YamlNode *input = github_input(yaml_get(step, "with"), str_from(row->detail));
  switch (row->kind) {
  case ACTION_OUTPUTS_KIND_FIELD:
    return data_opaque(arena, github_field(arena, str_from(row->detail), name.data, span));
  case ACTION_OUTPUTS_KIND_FILES:
    if (*row->detail && (!input || str_is(yaml_string(input), "none")))
      return data_nothing();
    return data_named(arena, name, span, TRUST_OUTSIDER,
                      str_in(yaml_string(input), "shell escape") ? MARK_SHELL_QUOTED : 0,
                      "holds names of changed files, which outsiders choose");
  case ACTION_OUTPUTS_KIND_MODEL:
    return data_named(arena, name, span, TRUST_OUTSIDER, 0, "is a model's answer");
  case ACTION_OUTPUTS_KIND_ANSWER_FILE:
    return answer_file(scope, name, *row->detail, span);
  case ACTION_OUTPUTS_KIND_REPLY:
    return data_from_word(
        arena, data_to_json(arena, data_field(arena, str_from(row->detail), span), span));
  case ACTION_OUTPUTS_KIND_CONTENTS:
    return input ? data_from_word(arena, github_file_contents(scope, github_text(scope, input)))
                 : data_unknown(arena, name, span, "is a file that is read");
  default: {
    Word text = value_store(arena, github_text(scope, input), span, "passed through",
                            str_from(row->action));
    return data_opaque(arena, hole_confine(arena, hole_part(arena, value_summary(arena, text)),
                                           left_in_group(scope, row, step)));
  }
  }
}

static const Data *listed_outputs(const Scope *scope, const YamlNode *step, Str action,
                                  const Data *unknown) {
  Arena *arena = scope->reader->arena;
  const ActionOutputsRow *end = catalog_action_outputs + CATALOG_ACTION_OUTPUTS_COUNT;
  const ActionOutputsRow *row = catalog_action_outputs_find(action);
  if (!row)
    return unknown;
  Data *outputs = data_record(arena, unknown);
  for (; row < end && str_is(action, row->action); row++) {
    if (row->output[0] == '*') {
      data_put_ending(arena, outputs, row->output + 1,
                      listed_output(scope, row, step, unknown->name), unknown->span);
      continue;
    }
    Str name = str_from(arena_format(arena, "%.*s.%s", STR_ARG(unknown->name), row->output));
    data_put(arena, outputs, str_from(row->output), listed_output(scope, row, step, name),
             unknown->span);
  }
  return outputs;
}

// An action that is given an outsider's file of data is taken to make its outputs from it.
static const Data *unlisted_outputs(const Scope *scope, const YamlNode *with, const Data *unknown) {
  Arena *arena = scope->reader->arena;
  for (size_t i = 0; with && scope->machine->disk.top && i < with->pairs.count; i++) {
    Word path = github_text(scope, with->pairs.items[i].value);
    if (!path_has_extension(word_outline(arena, path), "json yml yaml toml properties env"))
      continue;
    Word contents = github_file_contents(scope, path);
    if (word_marks(contents) & MARK_FOREIGN_FILE)
      return data_opaque(
          arena, value_summary(arena, value_store(arena, contents, unknown->span,
                                                  "may be an output of this step", STR(""))));
  }
  return unknown;
}

// `a/b` for `a/b/flavors/c`.
static Str repository_of(Str action) {
  return str_slice(action, 0, str_find(action, STR("/"), str_find_char(action, '/') + 1));
}

// setup-node asks Yarn for its version, which runs the file that a .yarnrc names.
static bool is_known(Str action) {
  return catalog_action_readers_find(action) ||
         catalog_action_readers_find(repository_of(action)) ||
         catalog_action_launches_find(action) || catalog_action_artifacts_find(action) ||
         catalog_action_code_inputs_find(action) || catalog_action_outputs_find(action) ||
         (str_starts_with(action, "actions/setup-") && !str_is(action, "actions/setup-node")) ||
         str_starts_with(action, "docker://") || str_starts_with(action, ".");
}

void github_run_unseen(const Scope *scope, Str name, Word folder, const YamlNode *with, Span span) {
  Arena *arena = scope->reader->arena;
  if (!scope->machine->disk.top)
    return;
  Command command = {.span = span, .folder = folder.count ? ARENA_CLONE(arena, folder) : NULL};
  VEC_PUSH(arena, command.words,
           word_literal(arena, catalog_builds_find(name) ? name : STR("unseen"), span));
  // An input may name an outsider's folder.
  for (size_t i = 0; with && i < with->pairs.count; i++) {
    Word input = github_text(scope, with->pairs.items[i].value);
    if (input.count && word_trust(input) == TRUST_TRUSTED)
      VEC_PUSH(arena, command.words, input);
  }
  github_run_command(scope, str_terminated(arena, name), command, (Map){0});
}

const Data *github_use_action(const Scope *scope, const YamlNode *step, const Data *unknown) {
  const YamlNode *uses = yaml_get(step, "uses");
  github_report_computed(scope, yaml_get(step, "with"));
  github_launch_local_action(scope, uses);
  const Data *outputs = github_call(scope, step, false);
  if (outputs)
    return outputs;
  Str action = action_name(scope->reader->arena, uses);
  if (str_is(action, "actions/checkout"))
    github_note_checkout(scope, step);
  github_note_own_artifacts(scope, step, action);
  outputs = github_note_artifacts(scope, step, action);
  if (outputs)
    return outputs;
  if (!is_known(action) && catalog_action_launches_find(repository_of(action)))
    action = repository_of(action);
  if (!is_known(action)) {
    github_run_unseen(scope, action, (Word){0}, yaml_get(step, "with"), uses->span);
    note_presumed_code_inputs(scope, step, unknown);
    if (github_is_presumed_checkout(scope, step, action))
      github_note_checkout(scope, step);
  }
  github_launch_action(scope, step, action);
  bool runs_inputs =
      catalog_action_code_inputs_find(action) || str_starts_with(action, "docker://");
  const YamlNode *with = runs_inputs ? yaml_get(step, "with") : NULL;
  Scope inner =
      with ? github_with_input_variables(*scope, github_value(scope, with), with->span) : *scope;
  github_run_argument_lines(&inner, step, action);
  outputs = run_code_inputs(&inner, step, action, unknown);
  if (outputs != unknown || unknown->kind != DATA_NAMED)
    return outputs;
  return is_known(action) ? listed_outputs(scope, step, action, unknown)
                          : unlisted_outputs(scope, yaml_get(step, "with"), unknown);
}
