// One hook or server: a script for a shell or, with `args`, a program and its words.
#include "lint/formats/agent/reader.h"
#include "lint/model/value.h"

// What the agent puts in place of `${name}`. False if it leaves that to the shell.
static bool placeholder_value(Arena *arena, const Setting *setting, Str name, Span span,
                              bool is_first, Word *value) {
  if (str_starts_with(name, "env:") || str_starts_with(name, "input:") ||
      str_starts_with(name, "user_config.")) {
    *value = value_opaque(arena, span);
    return true;
  }
  Str variable = str_slice(name, 0, str_find(name, STR(":-"), 0));
  Str fallback = str_skip(name, variable.len + 2);
  *value = word_literal(arena, fallback, span);
  // A program or a path is taken to be its default. Further on, a shell may have set the name.
  return setting->variable(setting, variable, span, value) ||
         (is_first && fallback.len && !str_contains_any(fallback, "$`"));
}

// In a script, a name that a shell takes is left as the variable that it also is.
static Word filled_text(const AgentReader *reader, const Setting *setting, const YamlNode *scalar,
                        bool is_script) {
  enum { LONGEST_PLACEHOLDER = 128 };
  const Text *text = yaml_text(reader->arena, scalar);
  WordBuilder word = {.arena = reader->arena};
  size_t done = 0;
  for (size_t at = 0; (at = str_find(text->str, STR("${"), at)) != STR_NOT_FOUND; at += 2) {
    Str name = str_slice(text->str, at + 2, at + LONGEST_PLACEHOLDER);
    size_t length = str_find_char(name, '}');
    if (length == STR_NOT_FOUND || at < done)
      continue;
    name.len = length;
    Span span = text_span(text, at, at + length + 3);
    Word value = {0};
    if ((is_script && !str_is(name, "/") && !str_starts_with(name, "user_config.")) ||
        !placeholder_value(reader->arena, setting, name, span, !at, &value))
      continue;
    word_add_text(&word, text, done, at);
    word_add_expansion(&word, value, span);
    done = at + length + 3;
  }
  word_add_text(&word, text, done, text->str.len);
  return word_finish(&word, text_span(text, 0, text->str.len));
}

// The command with its folder and variables, but no words.
static Command surroundings(const AgentReader *reader, const Setting *setting,
                            const YamlNode *entry) {
  Command command = {.setting = setting, .span = entry->span};
  const YamlNode *folder = yaml_get(entry, "cwd");
  if (is_text(folder)) {
    Word word = filled_text(reader, setting, folder, false);
    command.folder = ARENA_CLONE(reader->arena, word);
  }
  const YamlNode *variables = yaml_get(entry, "env");
  for (size_t i = 0; variables && i < variables->pairs.count; i++) {
    YamlPair pair = variables->pairs.items[i];
    if (is_text(pair.value))
      VEC_PUSH(reader->arena, command.environment,
               (Assignment){word_literal(reader->arena, yaml_string(pair.key), pair.key->span),
                            filled_text(reader, setting, pair.value, false)});
  }
  return command;
}

static void run_script(const AgentReader *reader, Command shell, const YamlNode *script,
                       bool is_powershell, size_t skipped) {
  if (!is_text(script))
    return;
  shell.span = script->span;
  lint_code(reader->lint,
            &(Code){.setting = shell.setting,
                    .text = word_skip(reader->arena,
                                      filled_text(reader, shell.setting, script, true), skipped),
                    .language = is_powershell ? &language_powershell : &language_shell,
                    .parser = is_powershell ? "PowerShell" : "the shell",
                    .command = ARENA_CLONE(reader->arena, shell)});
}

static void run_program(const AgentReader *reader, Command command, const YamlNode *program,
                        const YamlNode *arguments) {
  Arena *arena = reader->arena;
  VEC_PUSH(arena, command.words, filled_text(reader, command.setting, program, false));
  for (size_t i = 0; arguments && i < arguments->items.count; i++)
    if (is_text(arguments->items.items[i]))
      VEC_PUSH(arena, command.words,
               filled_text(reader, command.setting, arguments->items.items[i], false));
  command.span = span_through(command.words.items[0].span, VEC_LAST(command.words).span);
  lint_command(reader->lint, &command, NULL);
}

void agent_read_script(const AgentReader *reader, const AgentSettingsRow *row,
                       const YamlNode *script) {
  Command shell = {.setting = reader->hook_setting, .span = script->span};
  Str detail = str_from(row->detail);
  if (str_in(detail, "arguments requests")) {
    Word input = agent_server_input(reader->arena, script->span, str_is(detail, "arguments"));
    shell.input = ARENA_CLONE(reader->arena, input);
  }
  bool is_marked = str_is(detail, "!");
  if (!is_marked || str_starts_with(yaml_string(script), "!"))
    run_script(reader, shell, script, row->holds == AGENT_SETTINGS_HOLDS_POWERSHELL, is_marked);
}

static void report_wrong_type(const AgentReader *reader, const YamlNode *node,
                              const char *message) {
  lint_syntax(reader->lint, SEVERITY_WARNING, node->span, message,
              "it was not checked; write `command` as a string, and `args` as a list of strings");
}

static void check_types(const AgentReader *reader, const YamlNode *entry) {
  const YamlNode *command = yaml_get(entry, "command");
  const YamlNode *arguments = yaml_get(entry, "args");
  if (yaml_is(command, YAML_SEQUENCE))
    report_wrong_type(reader, command, "`command` is not a string");
  if (is_text(command) && arguments && !yaml_is_null(arguments) && arguments->kind != YAML_SEQUENCE)
    report_wrong_type(reader, arguments, "`args` is not a list");
}

bool agent_read_hook(const AgentReader *reader, const YamlNode *entry, Str event) {
  check_types(reader, entry);
  const YamlNode *arguments = yaml_get(entry, "args");
  bool names_powershell = str_is(yaml_string(yaml_get(entry, "shell")), "powershell");
  bool found = false;
  EACH_AGENT_SETTING (row, STR("hook")) {
    const YamlNode *script = yaml_get(entry, row->key);
    if (!is_text(script))
      continue;
    found = true;
    Command command = surroundings(reader, reader->hook_setting, entry);
    Word input = agent_hook_input(reader, event, script->span);
    command.input = ARENA_CLONE(reader->arena, input);
    if (yaml_is(arguments, YAML_SEQUENCE))
      run_program(reader, command, script, arguments);
    // An agent that does not know `args` gives the command to a shell.
    if (!yaml_is(arguments, YAML_SEQUENCE) || str_contains(script->value, " "))
      run_script(reader, command, script,
                 names_powershell || row->holds == AGENT_SETTINGS_HOLDS_POWERSHELL, 0);
  }
  return found;
}

bool agent_read_server(const AgentReader *reader, const YamlNode *entry) {
  check_types(reader, entry);
  EACH_AGENT_SETTING (row, STR("server"))
    run_script(reader, (Command){.setting = reader->server_setting}, yaml_get(entry, row->key),
               row->holds == AGENT_SETTINGS_HOLDS_POWERSHELL, 0);
  const YamlNode *program = yaml_get(entry, "command");
  const YamlNode *arguments = yaml_get(entry, "args");
  if (!is_text(program))
    return false;
  Command command = surroundings(reader, reader->server_setting, entry);
  Word input = agent_server_input(reader->arena, program->span, false);
  command.input = ARENA_CLONE(reader->arena, input);
  command.inherits_input = true; // it is for the server, and no launcher runs it
  // Some agents take a whole command line here.
  if (str_contains(program->value, " ") && !(arguments && arguments->items.count))
    run_script(reader, command, program, false, 0);
  else
    run_program(reader, command, program, arguments);
  return true;
}
