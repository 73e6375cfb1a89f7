// Hands a step's script to the reader of its language, and tells that reader what surrounds it:
// the step's variables, and the files that the runner and earlier steps provide.
#include "lint/formats/github/script.h"

#include "base/path.h"
#include "catalog/program.h"
#include "catalog/tables/agent_configuration.h"
#include "lint/formats/github/fix.h"
#include "lint/formats/github/step_files.h"
#include "lint/model/github_fields.h"
#include "lint/model/value.h"
#include "lint/programs/launches/search_paths.h"
#include "lint/programs/output/filters.h"
#include "lint/syntax/shell/context.h"

typedef struct {
  Scope scope;
  const YamlNode *step;
  const YamlNode *code;
  Setting setting;
  WorkflowStep workflow_step;
  Str folder; // from the workspace
  StepFile outputs;
  StepFile environment;
  StepFile state; // for the later programs of its action
  Map files;      // those that this step writes
} Run;

static bool variable(const Setting *setting, Str name, Span use, Word *value) {
  const Run *run = setting->data;
  return github_variable(&run->scope, name, use, value);
}

// What an outsider has written in a file below `folder`, or null. Among many files, any may be.
static const Word *written_below(const Map *files, Str folder) {
  enum { MOST_COMPARED = 256 };
  VEC_EACH (const MapEntry, file, files->entries)
    if (word_trust(*(const Word *)file->value) == TRUST_OUTSIDER &&
        (file - files->entries.items >= MOST_COMPARED || path_is_within(file->key, folder)))
      return file->value;
  return NULL;
}

static bool read_file(const Setting *setting, Word path, Word *contents) {
  const Run *run = setting->data;
  const Scope *scope = &run->scope;
  Arena *arena = scope->reader->arena;
  // A container has the file at a fixed place.
  if (github_is_runner_file(path, "GITHUB_EVENT_PATH") ||
      word_is(path, "/github/workflow/event.json")) {
    *contents =
        data_to_json(arena, data_member(arena, scope->github, STR("event"), path.span), path.span);
    return true;
  }
  Str key = disk_path(arena, run->folder, &path);
  const Word *written = map_get(&run->files, key);
  written = written ? written : map_get(&scope->machine->files, key);
  if (written)
    *contents = *written;
  if (written || !str_ends_with(key, "/*"))
    return written;
  const Word *any = written_below(&run->files, path_dirname(key));
  any = any ? any : written_below(&scope->machine->files, path_dirname(key));
  if (any)
    *contents = word_from_hole(arena, hole_widen(arena, value_summary(arena, *any), MAY_NEWLINE),
                               path.span);
  return any;
}

// The rules see it as a command that only sets the variable.
static void judge_search_path(const Run *run, const char *name, Word value, Word folder,
                              Span span) {
  Arena *arena = run->scope.reader->arena;
  Command command = {.setting = &run->setting,
                     .span = span,
                     .folder = folder.count ? ARENA_CLONE(arena, folder) : NULL};
  VEC_PUSH(arena, command.environment,
           (Assignment){word_literal(arena, str_from(name), span),
                        value_mark(arena, value, MARK_REPORTED, 0)});
  lint_command(run->scope.reader->lint, &command, NULL);
}

static void write_path(const Run *run, Word folders, Span span) {
  enum { MOST_PROGRAM_FOLDERS = 8 };
  Reader *reader = run->scope.reader;
  if (word_trust(folders) != TRUST_TRUSTED)
    github_judge_variable(reader, word_literal(reader->arena, STR("PATH"), span), folders, span);
  Word rest = {0};
  word_cut(reader->arena, folders, STR("\n"), &folders, &rest);
  if (word_trust(folders) != TRUST_TRUSTED)
    return;
  if (disk_top(&run->setting))
    judge_search_path(run, "PATH", folders, (Word){0}, span);
  Disk *disk = run->setting.disk;
  if (disk->program_folders.count < MOST_PROGRAM_FOLDERS && folders.count && folders.pieces->hole)
    VEC_PUSH(reader->arena, disk->program_folders, folders);
}

static bool is_agent_settings(Str path) {
  return str_ends_with(path, "/settings.json") &&
         catalog_agent_configuration_find(path_basename(path_dirname(path)));
}

// Only untrusted contents, scripts and an agent's settings are kept. A later write may be an
// append, so it never clears them.
static void remember_file(Run *run, Word path, Word contents, Span span) {
  Arena *arena = run->scope.reader->arena;
  Str key = disk_path(arena, run->folder, &path);
  if (word_trust(contents) <= TRUST_UNKNOWN && !(word_marks(contents) & MARK_PULL_REQUEST) &&
      !is_agent_settings(key) && !(contents.prefix.len && language_of_file(key, contents.prefix)))
    return;
  if (str_starts_with(key, "/dev/"))
    return;
  contents = value_store(arena, contents, span, "written to", key);
  const Word *earlier = map_get(&run->files, key);
  if (earlier)
    contents = value_join(arena, *earlier, contents);
  map_put(arena, &run->files, key, ARENA_CLONE(arena, contents));
}

static void write_file(const Setting *setting, Word path, Word contents, Span span) {
  Run *run = setting->data;
  if (github_is_runner_file(path, "GITHUB_OUTPUT"))
    step_file_write(&run->outputs, contents, span);
  else if (github_is_runner_file(path, "GITHUB_ENV"))
    step_file_write(&run->environment, contents, span);
  else if (github_is_runner_file(path, "GITHUB_STATE"))
    step_file_write(&run->state, contents, span);
  else if (github_is_runner_file(path, "GITHUB_PATH"))
    write_path(run, contents, span);
  else
    remember_file(run, path, contents, span);
}

// Errs towards true: a word in a string or a comment counts too.
static bool may_branch(Str script) {
  static const char *const signs[] = {"&&", "||", "then", "esac", "done", "()", "exit", "function"};
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    if (str_contains(script, signs[i]))
      return true;
  return false;
}

static void export_entries(const Run *run, StepFile *file, Str prefix) {
  const Scope *scope = &run->scope;
  Span span = run->code->span;
  bool certain = file->overwrites && !scope->conditional && file->span.source == span.source;
  Arena *arena = scope->reader->arena;
  const Data *written = step_file_finish(file);
  for (size_t i = 0; written->kind == DATA_RECORD && i < written->members->entries.count; i++) {
    MapEntry entry = written->members->entries.items[i];
    Str name = str_concat(arena, prefix, entry.key);
    const Data *earlier = certain ? NULL : data_get(scope->machine->env, name);
    github_export(scope, name,
                  earlier ? data_either(arena, earlier, entry.value, span) : entry.value, span);
  }
}

static void keep_for_later_steps(Run *run) {
  const Scope *scope = &run->scope;
  Arena *arena = scope->reader->arena;
  export_entries(run, &run->environment, STR(""));
  export_entries(run, &run->state, STR("STATE_"));
  VEC_EACH (const MapEntry, file, run->files.entries) {
    Word contents = value_mark(arena, *(const Word *)file->value, 0, MARK_REPORTED);
    const Word *earlier = map_get(&scope->machine->files, file->key);
    if (earlier)
      contents = value_join(arena, *earlier, contents);
    map_put(arena, &scope->machine->files, file->key, ARENA_CLONE(arena, contents));
  }
}

// No line of JSON is a bare word, so none can end a here-document that only stores it. And JSON is
// a literal of JavaScript, so where an expression is expected it stays data.
static void excuse_json(Lint *lint, Word script, bool is_shell, FixSite *site) {
  const ShellContext *contexts = NULL;
  const bool *expressions = NULL;
  VEC_EACH (Splice, splice, site->splices) {
    if (!expression_calls(splice->template->expression.root, "toJSON"))
      continue;
    contexts = contexts || !is_shell ? contexts : shell_contexts(lint, script);
    expressions =
        expressions || is_shell ? expressions : language_javascript.expression_holes(lint, script);
    for (size_t i = splice->piece; i < splice->piece + splice->value.count; i++) {
      Piece *piece = (Piece *)&script.pieces[i];
      if (is_shell ? contexts[i] == CONTEXT_STORED : expressions[i])
        piece->hole = hole_mark(lint->arena, piece->hole, MARK_REPORTED, 0);
    }
  }
}

// One of the values that a template can have.
typedef struct {
  const Template *template;
  const Data *value;
} Choice;

// The script with its templates filled in. Each that is untrusted is added to `site`.
static Word fill(const Scope *scope, const Scalar *scalar, Interpreter interpreter, Choice choice,
                 FixSite *site) {
  Arena *arena = scope->reader->arena;
  const Text *text = scalar->text;
  WordBuilder script = {.arena = arena};
  size_t done = 0;
  VEC_EACH (const Template, template, scalar->templates) {
    Span span = github_template_span(scalar, template);
    const Expression *expression = template->expression.root;
    Word value = data_text(arena,
                           template == choice.template ? choice.value
                                                       : github_evaluate(scope, expression, span),
                           span);
    word_add_text(&script, text, done, template->start);
    if (word_trust(value) != TRUST_TRUSTED)
      VEC_PUSH(arena, site->splices, (Splice){template, value, script.pieces.count, span});
    word_add_splice(&script, value, span);
    done = template->end;
  }
  word_add_text(&script, text, done, text->str.len);
  Word filled = word_finish(&script, text_span(text, 0, text->str.len));
  if (interpreter.language == &language_shell || interpreter.language == &language_javascript)
    excuse_json(scope->reader->lint, filled, interpreter.language->is_shell, site);
  return filled;
}

static Run *new_run(const Scope *scope, const Word *folder) {
  Reader *reader = scope->reader;
  Run *run = ARENA_NEW(reader->arena, Run);
  run->scope = *scope;
  run->folder = disk_path(reader->arena, STR("."), folder);
  run->workflow_step = github_workflow_step(scope, ~0U);
  run->setting = (Setting){.script_folder = reader->root.data,
                           .disk = &scope->machine->disk,
                           .step = &run->workflow_step,
                           .variable = variable,
                           .read_file = read_file,
                           .write_file = write_file,
                           .data = run};
  return run;
}

void github_run_command(const Scope *scope, const char *action, Command command, Map files) {
  Run *run = new_run(scope, command.folder);
  run->workflow_step.action = action;
  run->files = files;
  run->setting.write_file = NULL;
  command.setting = &run->setting;
  lint_command(scope->reader->lint, &command, NULL);
}

// A key `env` or an earlier step may have set them before the outsider's files came.
void github_judge_search_paths(const Scope *scope, const YamlNode *step) {
  const char *name = NULL;
  for (size_t i = 0; scope->machine->disk.top && (name = search_path_variable(i)); i++) {
    Word value = {0};
    if (!data_get(scope->env, str_from(name)) ||
        !github_variable(scope, str_from(name), step->span, &value) || !value.count ||
        word_trust(value) > TRUST_UNKNOWN)
      continue;
    Word folder = github_step_folder(scope, step);
    judge_search_path(new_run(scope, &folder), name, value, folder,
                      value.pieces[0].span.source ? value.pieces[0].span : step->span);
  }
}

Word github_file_contents(const Scope *scope, Word path) {
  const Setting *setting = &new_run(scope, NULL)->setting;
  Command reader = {.setting = setting, .layers = disk_top(setting)};
  Word contents = {0};
  return read_file(setting, path, &contents)
             ? contents
             : filter_unseen_file(scope->reader->arena, &reader, path);
}

static Run *start_run(const Scope *scope, const YamlNode *code, Word folder, bool is_shell,
                      const Data *unknown) {
  Run *run = new_run(scope, &folder);
  run->code = code;
  bool overwrites = is_shell && str_contains(code->value, "GITHUB_") && !may_branch(code->value);
  run->state = (StepFile){.scope = &run->scope,
                          .script = code->span.source,
                          .variable = "GITHUB_STATE",
                          .overwrites = overwrites,
                          .unknown = data_nothing()};
  run->environment = run->outputs = run->state;
  run->environment.variable = "GITHUB_ENV";
  run->outputs.variable = "GITHUB_OUTPUT";
  run->outputs.unknown = unknown;
  return run;
}

static const char *help_for(Arena *arena, const Language *language) {
  if (!language)
    return "pass the value in the step's `env`, and read the variable in the script";
  bool is_written = language->is_shell || language == &language_powershell;
  return arena_format(arena,
                      is_written
                          ? "pass the value in the step's `env`, and write `%s` in the script"
                          : "pass the value in the step's `env`, and read it with `%s`",
                      language->variable_form);
}

static void confined(const Code *code, Str name, unsigned allowed) {
  Run *run = code->setting->data;
  github_note_check(&run->scope, run->step, name, allowed);
}

static void ended(const Code *code, unsigned endings) {
  github_note_endings(&((Run *)code->setting->data)->scope, endings);
}

static void read_script(Run *run, Word script, Word folder, Interpreter interpreter) {
  Reader *reader = run->scope.reader;
  Arena *arena = reader->arena;
  Command shell = {.setting = &run->setting,
                   .span = run->code->span,
                   .folder = folder.count ? ARENA_CLONE(arena, folder) : NULL};
  bool sets_variables = step_file_allows_set_env(&run->scope);
  bool prints_commands = sets_variables || str_contains(run->code->value, "::set-output");
  // What a shell prints is only worked out when its command has words.
  if (prints_commands && interpreter.language == &language_shell)
    VEC_PUSH(arena, shell.words, word_literal(arena, STR("bash"), shell.span));
  // Another action may try its script again, or ignore how it ends.
  bool may_stop_job =
      (yaml_get(run->step, "run") ||
       str_starts_with(yaml_string(yaml_get(run->step, "uses")), "actions/github-script@"));
  bool always_checks =
      !run->scope.conditional && yaml_get(run->step, "run") && !yaml_get(run->step, "background");
  Word printed = lint_code(reader->lint, &(Code){.setting = &run->setting,
                                                 .text = script,
                                                 .language = interpreter.language,
                                                 .parser = interpreter.parser,
                                                 .help = help_for(arena, interpreter.language),
                                                 .command = ARENA_CLONE(arena, shell),
                                                 .is_captured = prints_commands,
                                                 .stops_on_error = interpreter.stops_on_error,
                                                 .confined = always_checks ? confined : NULL,
                                                 .ended = may_stop_job ? ended : NULL});
  if (prints_commands)
    step_file_read_set_output(&run->outputs, printed, shell.span);
  if (sets_variables && interpreter.language)
    step_file_read_set_env(&run->environment, printed, shell.span);
}

// Bash first runs the file that BASH_ENV names, to which earlier steps may have written.
static void read_start_up_file(Run *run) {
  const Scope *scope = &run->scope;
  Word path = {0};
  Word text = {0};
  if (scope->machine->files.entries.count && data_get(scope->env, STR("BASH_ENV")) &&
      github_variable(scope, STR("BASH_ENV"), run->code->span, &path) &&
      read_file(&run->setting, path, &text))
    lint_code(scope->reader->lint,
              &(Code){.setting = &run->setting,
                      .text = word_at(scope->reader->arena, text, run->code->span),
                      .language = &language_shell,
                      .parser = "bash",
                      .help = "write the variable to `GITHUB_ENV`, and not to `BASH_ENV`'s file"});
}

// cmd.exe puts the value of `%NAME%` in a line before it parses that line.
static void judge_cmd_variables(const Run *run, const Text *script) {
  Reader *reader = run->scope.reader;
  for (size_t at = 0; (at = str_find(script->str, STR("%"), at)) != STR_NOT_FOUND; at++) {
    size_t end = at + 1 + str_name_at(script->str, at + 1).len;
    if (end == at + 1 || !char_in(str_at(script->str, end), "%:"))
      continue;
    Span span = text_span(script, at, end + 1);
    const Data *value =
        data_member(reader->arena, run->scope.env, str_slice(script->str, at + 1, end), span);
    WordBuilder text = {.arena = reader->arena};
    word_add_splice(&text,
                    data_text(reader->arena, github_checked(&run->scope, NULL, value, span), span),
                    span);
    Word line = word_finish(&text, span);
    if (word_trust(line) > TRUST_UNKNOWN)
      lint_code_text(reader->lint,
                     &(Code){.setting = &run->setting,
                             .text = line,
                             .parser = "`cmd`",
                             .help = "use `shell: pwsh` and `$env:NAME`, or `setlocal "
                                     "EnableDelayedExpansion` and `!NAME!`"});
    at = end;
  }
}

// The first template that stands as a command, or as its first argument, and has several texts of
// the author's, as one from a matrix does. Its `template` is null if there is none.
static Choice find_commands(const Scope *scope, const Scalar *scalar) {
  enum { MOST_COMMANDS = 32, MOST_IN_A_FILE = 2048, LONGEST_START = 64 };
  Arena *arena = scope->reader->arena;
  Str text = scalar->text->str;
  VEC_EACH (const Template, template, scalar->templates) {
    size_t start = template->start;
    while (start && template->start - start < LONGEST_START &&
           !char_in(text.data[start - 1], "\n;&|"))
      start--;
    Str before = str_trim(str_slice(text, start, template->start));
    const Grammar *program = catalog_program(before);
    if (before.len && !(program && program->subcommand_count))
      continue;
    Span span = github_template_span(scalar, template);
    const Data *value = github_evaluate(scope, template->expression.root, span);
    if (value->kind == DATA_EITHER && value->choices.count <= MOST_COMMANDS &&
        scope->reader->chosen_commands < MOST_IN_A_FILE &&
        data_summary(arena, value, span)->trust == TRUST_TRUSTED)
      return (Choice){template, value};
  }
  return (Choice){0};
}

// Each reading is of another job, so none sees the checkout of an earlier one, and a check in one
// says nothing of the others.
static void read_each(Run *run, Choice commands, Word folder, Interpreter interpreter) {
  Scope *scope = &run->scope;
  const Scalar *scalar = github_scalar(scope->reader, run->code);
  Disk *disk = &scope->machine->disk;
  const Layer *before = disk->top;
  const Layer *after = before;
  scope->conditional = run->workflow_step.is_conditional = true;
  scope->skippable = ALL_TRIGGERS;
  run->outputs.overwrites = run->environment.overwrites = false;
  DataList values = data_choices(scope->reader->arena, commands.value);
  VEC_EACH (const Data *, value, values) {
    scope->reader->chosen_commands++;
    disk->top = before;
    read_script(
        run, fill(scope, scalar, interpreter, (Choice){commands.template, *value}, &(FixSite){0}),
        folder, interpreter);
    for (const Layer *added = disk->top; added && added != before; added = added->below)
      after = layer_is_untrusted(added) ? disk->top : after;
  }
  disk->top = after;
}

Word github_step_folder(const Scope *scope, const YamlNode *step) {
  const YamlNode *named = yaml_get(step, "working-directory");
  return github_text(scope, named || !yaml_get(step, "run") ? named : scope->folder);
}

const Data *github_run_code(const Scope *scope, const YamlNode *step, const YamlNode *code,
                            Interpreter interpreter, const Data *unknown) {
  Reader *reader = scope->reader;
  Word folder = github_step_folder(scope, step);
  FixSite site = {
      .step = step, .code = code, .is_powershell = interpreter.language == &language_powershell};
  site.script = fill(scope, github_scalar(reader, code), interpreter, (Choice){0}, &site);
  Run *run = start_run(scope, code, folder, interpreter.language == &language_shell, unknown);
  run->step = step;
  site.scope = &run->scope;
  if (site.splices.count && interpreter.is_plain_shell)
    github_note_splices(reader, ARENA_CLONE(reader->arena, site));
  if (interpreter.language == &language_shell)
    read_start_up_file(run);
  Choice commands = interpreter.language == &language_shell || site.is_powershell
                        ? find_commands(scope, github_scalar(reader, code))
                        : (Choice){0};
  if (commands.template)
    read_each(run, commands, folder, interpreter);
  else
    read_script(run, site.script, folder, interpreter);
  if (interpreter.is_cmd)
    judge_cmd_variables(run, github_scalar(reader, code)->text);
  if (!interpreter.language && yaml_get(step, "run")) {
    Str quoted = str_from(interpreter.parser);
    github_run_unseen(scope, str_slice(quoted, 1, quoted.len - 1), folder, NULL, code->span);
  }
  keep_for_later_steps(run);
  return step_file_finish(&run->outputs);
}

const Data *github_run_program(const Scope *scope, const YamlNode *named, Words words,
                               const Data *outputs) {
  Run *run = start_run(scope, named, (Word){0}, false, outputs);
  lint_command(scope->reader->lint,
               &(Command){.setting = &run->setting, .span = named->span, .words = words}, NULL);
  keep_for_later_steps(run);
  return step_file_finish(&run->outputs);
}

const Data *github_run_step(const Scope *scope, const YamlNode *step, const Data *unknown) {
  const YamlNode *code = yaml_get(step, "run");
  if (code->kind == YAML_SCALAR)
    return github_run_code(scope, step, code, github_interpreter(scope, step), unknown);
  lint_syntax(scope->reader->lint, SEVERITY_ERROR, code->span, "`run` must be a string",
              "this script was not checked; write it as a block, after `run: |`");
  return unknown;
}
