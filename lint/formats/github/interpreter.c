// Which program reads a `run` script.
#include "base/path.h"
#include "lint/formats/github/argument_lines.h"
#include "lint/formats/github/script.h"
#include "lint/model/value.h"

static Interpreter powershell(bool certainly) {
  return (Interpreter){.language = &language_powershell,
                       .parser = "PowerShell",
                       .stops_on_error = certainly,
                       .is_plain_shell = certainly};
}

static Str program_name(Arena *arena, Str word) {
  size_t backslash = str_find_last_char(word, '\\');
  Str name = str_lower(arena, path_basename(str_skip(word, backslash + 1)));
  return str_ends_with(name, ".exe") ? str_slice(name, 0, name.len - 4) : name;
}

static bool has_errexit(Str options) {
  for (Str word; str_next(&options, ' ', &word);)
    if (str_is(word, "errexit") ||
        (str_consume(&word, "-") && str_is_name(word) && str_contains(word, "e")))
      return true;
  return false;
}

// `command` is one of GitHub's names, or a command line with `{0}` for the script.
static Interpreter named_by(Arena *arena, Str command) {
  command = str_trim(command);
  Str rest = command;
  for (Str word; str_next(&rest, ' ', &word);) {
    Str name = program_name(arena, word);
    bool is_first = word.data == command.data;
    if (str_in(name, "bash sh"))
      return (Interpreter){.language = &language_shell,
                           .parser = name.len > 2 ? "bash" : "sh",
                           .stops_on_error = word.len == command.len || has_errexit(rest),
                           .is_plain_shell = is_first};
    const Language *language =
        str_ends_with(name, "-bash") ? &language_shell : language_of_program(name);
    if (language == &language_powershell)
      return powershell(is_first);
    // `uv run python {0}` is Python by its second word, and `uv run bash {0}` is not.
    if (language && !language->whole_files && !str_is(name, "uv"))
      return (Interpreter){.language = language,
                           .parser = language->name,
                           .stops_on_error = language->is_shell && has_errexit(rest)};
  }
  Str first = str_slice(command, 0, str_find_char(command, ' '));
  return (Interpreter){.parser = arena_format(arena, "`%s`", str_excerpt(arena, first)),
                       .is_cmd = str_is(program_name(arena, first), "cmd")};
}

static Interpreter default_shell(Arena *arena, const Machine *machine) {
  if (machine->windows)
    return powershell(true);
  if (machine->has_container && !machine->may_be_windows)
    return named_by(arena, STR("sh"));
  // A script that runs on several systems is most likely bash.
  Interpreter bash = named_by(arena, STR("bash"));
  bash.is_plain_shell = !machine->may_be_windows;
  return bash;
}

// An input whose default is a shell is there to name one, and its caller can run any step anyway.
static void judge_choice(const Scope *scope, Word shell) {
  Trust trust = word_trust(shell);
  if (trust == TRUST_TRUSTED || shell.prefix.len ||
      (trust == TRUST_CALLER && scope->reader->lint->call_inputs.source &&
       named_by(scope->reader->arena, value_usual(shell)).language))
    return;
  Command command = {.span = shell.span};
  VEC_PUSH(scope->reader->arena, command.words, shell);
  github_judge_command(scope->reader, command);
}

Interpreter github_interpreter(const Scope *scope, const YamlNode *step) {
  Arena *arena = scope->reader->arena;
  const YamlNode *node = yaml_get(step, "shell") ? yaml_get(step, "shell") : scope->shell;
  if (!node || yaml_is_null(node))
    return default_shell(arena, scope->machine);
  DataList choices =
      data_choices(arena, data_present(arena, github_value(scope, node), node->span));
  Interpreter chosen = {0};
  for (size_t i = 0; i < choices.count; i++) {
    Word shell = word_at(arena, data_text(arena, choices.items[i], node->span), node->span);
    judge_choice(scope, shell);
    Str name = shell.prefix.len ? shell.prefix : value_usual(shell);
    Interpreter next = named_by(arena, name.len && !str_contains(name, "${{") ? name : STR("bash"));
    // The line may start the interpreter through a tool that loads an outsider's files.
    if (shell.prefix.len &&
        (word_trust(shell) > TRUST_UNKNOWN || (scope->machine->disk.top && next.language)))
      github_run_shell_line(scope, node, github_step_folder(scope, step));
    next.is_plain_shell = next.is_plain_shell && shell.prefix.len;
    bool all_plain =
        next.is_plain_shell && (!i || (chosen.is_plain_shell && chosen.language == next.language));
    if (!i || (next.language && chosen.language != &language_shell))
      chosen = next;
    chosen.is_plain_shell = all_plain;
  }
  return chosen;
}
