// Follows a command into what it runs: the command behind a wrapper, an inline script, a script on
// standard input, a script file of the same repository.
#include "base/path.h"
#include "catalog/tables/outputs.h"
#include "lint/interp/package_scripts.h"
#include "lint/interp/script_paths.h"
#include "lint/interp/script_summaries.h"
#include "lint/interp/unread_code.h"
#include "lint/model/disk.h"
#include "lint/model/lint.h"
#include "lint/model/list.h"
#include "lint/model/value.h"
#include "lint/programs/launches/agents.h"
#include "lint/programs/launches/awk.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/launches/loads.h"
#include "lint/programs/launches/transfers.h"
#include "lint/programs/output/output.h"

// Inline scripts are always read down to this depth, which real ones seldom pass.
enum { EXACT_INLINE_DEPTH = 3, READS_WITH_THE_SAME_VALUES = 3 };

typedef struct {
  unsigned reads;
  Word output;
} CallRecord;

// What a command's scripts print.
typedef struct {
  bool is_used;
  Word text;
} Printed;

// False if the text says nothing of what the script prints.
static bool take_output(Printed *output, const Code *code, Word text) {
  output->text = text;
  // Of a file's unknown text, the command that prints it is the better name.
  bool is_vague = word_trust(text) == TRUST_UNKNOWN && !code->is_inline;
  return code_is_shell(code) || (code->language && text.count && !is_vague);
}

static Word read_code(Lint *lint, const Code *code) {
  Word output = value_part(lint->arena, code->text, code->text.span);
  if (!code->language || !code->text.count || !lint_enter(lint, code->text.pieces[0].span))
    return output;
  // A builtin runs its text in the shell that is there, and so does a session.
  bool shares_state =
      code->session ||
      (code->command && code->command->words.count && code->command->in_shell &&
       grammar_has_tag(catalog_program(code->command->words.items[0].prefix), "builtin"));
  output = shares_state ? code->language->read(lint, code) : script_read_or_recall(lint, code);
  lint_leave(lint);
  return output;
}

Word lint_code(Lint *lint, const Code *code) {
  lint_code_text(lint, code);
  return read_code(lint, code);
}

// The record that the call shares with those that are like it.
static CallRecord *record_of(Lint *lint, const Code *code) {
  const Command *command = code->command;
  Buffer key = {.arena = lint->arena};
  buffer_format(&key, "%p %p %u %p %u ", (const void *)code->setting,
                (const void *)disk_top(code->setting),
                command->exports ? command->exports->version : 0,
                (const void *)code->text.span.source, code->text.span.start);
  buffer_format(&key, "%p %u ", (const void *)command->span.source, command->span.start);
  buffer_add(&key, word_key(lint->arena, code->text));
  value_add_signature(&key, code->text);
  VEC_EACH (const Word, argument, code->arguments)
    value_add_signature(&key, *argument);
  VEC_EACH (const Assignment, assignment, command->environment)
    value_add_signature(&key, assignment->value);
  value_add_signature(&key, code->name ? *code->name : (Word){0});
  value_add_signature(&key, command->input ? *command->input : (Word){0});
  CallRecord *record = map_get(&lint->called, buffer_str(&key));
  if (!record) {
    record = ARENA_NEW(lint->arena, CallRecord);
    map_put(lint->arena, &lint->called, buffer_str(&key), record);
  }
  return record;
}

static Words passed_arguments(Arena *arena, Words arguments, const Source *source) {
  Words passed = {0};
  VEC_EACH (const Word, word, arguments)
    VEC_PUSH(arena, passed,
             value_store(arena, *word, word->span, "passed to", str_from(source->path)));
  return passed;
}

static Word call_file(Lint *lint, const Source *source, const Word *path, Code code) {
  Arena *arena = lint->arena;
  Load load = code.setting->step && code.command->layers ? load_of_file(lint, code.command, path)
                                                         : (Load){0};
  if (load.layer && !load.is_doubtful && !load.layer->is_doubtful)
    map_put(arena, &lint->replaced, str_from(source->path), (void *)load.layer->flow);
  Str active = str_from(arena_format(arena, "reading %p", (const void *)source));
  Span whole = {source, 0, (uint32_t)source->text.len};
  if (map_get(&lint->called, active))
    return value_opaque(arena, whole);
  map_put(arena, &lint->called, active, (void *)source);
  code.text = word_from_text(arena, lint_text_of(lint, source));
  code.arguments = passed_arguments(arena, code.arguments, source);
  // A sourced file changes the shell that reads it, so no summary can stand for it.
  bool is_sourced =
      str_in(code.command->words.count ? code.command->words.items[0].prefix : STR(""), "source .");
  Word output = is_sourced && lint->depth > EXACT_INLINE_DEPTH &&
                        record_of(lint, &code)->reads++ >= READS_WITH_THE_SAME_VALUES
                    ? value_opaque(arena, whole)
                    : read_code(lint, &code);
  map_put(arena, &lint->called, active, NULL);
  return output;
}

// Text that a shell runs. Scripts in variables or written files can call one another as files do.
static Word call_text(Lint *lint, const Code *code) {
  if (lint->depth <= EXACT_INLINE_DEPTH)
    return lint_code(lint, code);
  CallRecord *record = record_of(lint, code);
  if (record->reads++ < READS_WITH_THE_SAME_VALUES)
    record->output = value_bounded(lint->arena, lint_code(lint, code));
  return record->output;
}

// False if the script is not one that can be seen.
static bool run_script(Lint *lint, const Command *command, const Script *script, Printed *output) {
  Code code = {.setting = command->setting,
               .text = script->word,
               .language = script->language,
               .parser = script->parser,
               .command = command,
               .arguments = script->arguments,
               .name = script->name,
               .is_captured = output->is_used,
               .is_inline = script->place == SCRIPT_INLINE};
  if (script->place == SCRIPT_INLINE) {
    // A value in another language's program text is arg-injection/002's to report.
    return take_output(output, &code,
                       code_is_shell(&code) ? call_text(lint, &code) : read_code(lint, &code));
  }
  if (script->place == SCRIPT_INPUT) {
    if (!command->input)
      return false;
    Command reader = *command;
    reader.input = NULL;
    code.command = &reader;
    code.text = *command->input;
    return take_output(output, &code, call_text(lint, &code));
  }
  // What was written may have been added to the repository's own file, or only on some paths.
  Code written = code;
  bool is_written = command_read_file(command, script->word, &written.text);
  const Source *source = is_written
                             ? script_at(lint, command, script->word)
                             : script_find(lint, command, script->word,
                                           code.language ? code.language->script_endings : NULL);
  if (is_written) {
    if (source && code.language)
      call_file(lint, source, &script->word, code);
    written.text = word_at(lint->arena, written.text, script->word.span);
    return take_output(output, &written, call_text(lint, &written));
  }
  if (source && !code.language)
    lint_leave_unread(lint, source, "script");
  return source && code.language &&
         take_output(output, &code, call_file(lint, source, &script->word, code));
}

static const Source *find_program(Lint *lint, const Walk *walk) {
  const Command *command = walk->command;
  Word program = command->words.items[0];
  if (!word_is_known(program) || str_contains_any(program.prefix, "/\\"))
    return script_find(lint, command, program, NULL);
  const Source *on_path = walk->grammar ? NULL : script_on_path(lint, command, program);
  const Walk *wrapper = command->wrapper;
  if (on_path || !wrapper || walk->grammar)
    return on_path;
  if (walk_tagged_option(wrapper, "module"))
    return script_find_module(lint, command, program.prefix);
  return walk_has_tag(wrapper, "takes-scripts") &&
                 path_has_extension(program.prefix, language_python.extensions)
             ? script_find(lint, command, program, NULL)
             : NULL;
}

// For a program that an earlier command has written. One with no `#!` is given to the shell.
static bool run_written_program(Lint *lint, const Command *command, Printed *output) {
  Word text = {0};
  if (!command->words.count || !word_contains(lint->arena, command->words.items[0], "/") ||
      !command_read_file(command, command->words.items[0], &text) ||
      word_marks(text) & MARK_FOREIGN_FILE ||
      (!text.prefix.len && word_trust(text) <= TRUST_UNKNOWN))
    return false;
  const Language *language =
      language_of_file(word_outline(lint->arena, command->words.items[0]), text.prefix);
  language = language || str_starts_with(text.prefix, "#!") ? language : &language_shell;
  return run_script(lint, command,
                    &(Script){.place = SCRIPT_FILE,
                              .word = command->words.items[0],
                              .language = language,
                              .parser = language ? language->name : "the program of its `#!` line",
                              .arguments = list_skip(command->words, 1)},
                    output);
}

// A shell runs text that has no `#!` itself. A batch file is meant for it too if it begins with
// `:`.
static bool falls_to_shell(const Source *file) {
  return !str_starts_with(file->text, "#!") && str_find_char(file->text, '\0') == STR_NOT_FOUND &&
         (!path_has_extension(str_from(file->path), "bat cmd") || str_at(file->text, 0) == ':');
}

// For a program that is a file of the repository, and is a script by its name or its first line.
static bool run_program_file(Lint *lint, const Walk *walk, Printed *output) {
  const Command *command = walk->command;
  // An action's own files are read where the step uses it.
  const WorkflowStep *step = command->setting->step;
  if (!command->words.count || !command->setting->script_folder || (step && step->action))
    return false;
  const Source *source = find_program(lint, walk);
  const Language *language = source ? language_of_file(str_from(source->path), source->text) : NULL;
  if (source && !language && command->in_shell && command->setting->runs_own_scripts)
    language = falls_to_shell(source) ? &language_shell : NULL;
  if (source && !language)
    lint_leave_unread(lint, source, "script");
  if (!language || language->whole_files)
    return false;
  Code code = {.setting = command->setting,
               .language = language,
               .parser = language->name,
               .command = command,
               .arguments = list_rest(command->words),
               .is_captured = output->is_used};
  return take_output(output, &code, call_file(lint, source, command->words.items, code));
}

// Where the package has no script of that name, these start the program.
static bool run_installed_program(Lint *lint, const Walk *walk, Command command, Str name,
                                  Printed *output) {
  if (!str_in(walk->program, "pnpm yarn") ||
      !(catalog_program(name) || catalog_outputs_find(name)) || walk->nested.count ||
      !lint_enter(lint, command.span))
    return false;
  while (command.words.count > 1 && command.words.items[0].prefix.data != name.data)
    command.words = list_rest(command.words);
  command.wrapper = walk;
  lint_command(lint, &command, output->is_used ? &output->text : NULL);
  lint_leave(lint);
  return true;
}

// What an outsider's package.json or makefile says cannot be known.
static bool is_in_outsiders_project(Arena *arena, const Walk *walk) {
  const Layer *layer = disk_find(walk->command, invocation_folder(arena, walk));
  return walk->command->setting->hostile_checkout ||
         (layer_is_untrusted(layer) && !layer->is_doubtful);
}

// True if it has set `output`.
static bool run_package_script(Lint *lint, const Walk *walk, Printed *output) {
  const Command *command = walk->command;
  Code code = {
      .setting = command->setting, .language = &language_shell, .parser = "sh", .command = command};
  Str name = command->setting->script_folder
                 ? package_script_name(lint->arena, walk, &code.arguments)
                 : STR("");
  if (!name.len || is_in_outsiders_project(lint->arena, walk))
    return false;
  Command moved = *command;
  const Word *folder = invocation_value(lint->arena, walk, "--prefix -C --dir --cwd");
  if (folder)
    command_enter_folder(lint->arena, &moved, *folder);
  code.command = ARENA_CLONE(lint->arena, moved);
  const Source *file = script_find(
      lint, &moved, word_literal(lint->arena, STR("package.json"), command->span), NULL);
  if (!(file && package_script_text(lint, file, name, (Words){0}).count))
    return run_installed_program(lint, walk, moved, name, output);
  Words arguments = passed_arguments(lint->arena, code.arguments, file);
  // The scripts before and after it get no arguments.
  static const char *const phases[] = {"pre", "", "post"};
  for (size_t i = 0; i < COUNT_OF(phases); i++) {
    code.arguments = *phases[i] ? (Words){0} : arguments;
    code.text = package_script_text(lint, file, str_concat(lint->arena, str_from(phases[i]), name),
                                    code.arguments);
    call_text(lint, &code);
  }
  return false;
}

// In a skill, make runs the makefile of some other project.
static void run_makefile(Lint *lint, const Walk *walk) {
  const Command *command = walk->command;
  const WorkflowStep *step = command->setting->step;
  Arena *arena = lint->arena;
  if (!step || step->action || !str_is(walk->program, "make") ||
      is_in_outsiders_project(arena, walk))
    return;
  Command moved = *command;
  VEC_EACH (const ValueUse, use, walk->values)
    if (use->spec->kind == KIND_FOLDER)
      command_enter_folder(arena, &moved, use->value);
  const Word *named = invocation_value(arena, walk, "-f --file --makefile");
  Word path = named ? *named : (Word){0};
  const Source *file = named ? script_at(lint, &moved, path) : NULL;
  for (Str rest = STR("GNUmakefile makefile Makefile"), name;
       !named && !file && str_next(&rest, ' ', &name);)
    file = script_at(lint, &moved, path = word_literal(arena, name, command->span));
  if (file)
    call_file(lint, file, &path,
              (Code){.setting = command->setting,
                     .language = &language_make,
                     .command = command_copy(arena, &moved),
                     .arguments = walk->operands});
}

static void run_awk_commands(Lint *lint, const Walk *walk) {
  const Hole *input = awk_shell_input(lint->arena, walk);
  if (input)
    lint_code_text(lint,
                   &(Code){.setting = walk->command->setting,
                           .text = word_from_hole(lint->arena, input, walk->operands.items[0].span),
                           .parser = "awk's shell",
                           .help = "print the values, and run the command in a `while read` loop"});
}

static void store_answer(Lint *lint, const Walk *walk) {
  const Command *command = walk->command;
  if (!command->setting->write_file || !walk->options.count)
    return;
  const OptionUse *named = walk_tagged_option(walk, "answer");
  const Word *file = named ? named->values.items : stranger_reply_file(walk);
  Word answer = named ? agent_answer(lint->arena, walk->program, command->span) : (Word){0};
  if (file && !word_is(*file, "-") && (named || stranger_reply(lint->arena, walk, &answer)))
    command->setting->write_file(command->setting, *file, answer, command->span);
}

// A script is read if it can be. A command that is about to run is never judged by a guess.
static bool run_program(Lint *lint, const Walk *walk, Printed *output) {
  const Command *command = walk->command;
  bool seen = run_written_program(lint, command, output) || run_program_file(lint, walk, output);
  const Command *presumed =
      seen || command->setting->running ? NULL : walk_presumed_command(lint->arena, walk);
  if (presumed && !(command->setting->script_folder && find_program(lint, walk)) &&
      lint_enter(lint, presumed->span)) {
    lint_command(lint, presumed, NULL);
    lint_leave(lint);
  }
  return seen;
}

const Walk *lint_command(Lint *lint, const Command *command, Word *output) {
  Command *copy = command_copy(lint->arena, command);
  copy->layers = disk_top(command->setting);
  command = copy;
  const Walk *walk = walk_command(lint->arena, command);
  lint_walk(lint, walk);
  transfers_update_disk(lint, walk);

  Printed printed = {.is_used = output};
  bool seen = false;
  VEC_EACH (const Command, nested, walk->nested) {
    if (!lint_enter(lint, nested->span))
      break;
    lint_command(lint, nested, output ? &printed.text : NULL);
    lint_leave(lint);
    seen = true;
  }
  VEC_EACH (const Script, script, walk->scripts)
    seen =
        run_script(lint, script->surroundings ? script->surroundings : command, script, &printed);
  if (!walk->nested.count && !walk->scripts.count)
    seen = run_program(lint, walk, &printed);
  seen = run_package_script(lint, walk, &printed) || seen;
  run_makefile(lint, walk);
  run_awk_commands(lint, walk);
  unread_code_report(lint, walk);
  store_answer(lint, walk);
  if (output)
    *output = seen ? printed.text : command_output(lint, walk);
  return walk;
}
