// The scripts of steps: `run`, and the inputs that actions run as code.
#pragma once

#include "lint/formats/github/reader.h"

typedef struct {
  const char *parser;
  const Language *language;
  bool stops_on_error;
  bool is_cmd;
  bool is_plain_shell; // certainly bash, sh or PowerShell, started with the step's variables
} Interpreter;

// These return the step's outputs. `unknown` stands for those that cannot be seen.
const Data *github_run_step(const Scope *scope, const YamlNode *step, const Data *unknown);
const Data *github_run_code(const Scope *scope, const YamlNode *step, const YamlNode *code,
                            Interpreter interpreter, const Data *unknown);
// `root` is that of an action whose program is JavaScript.
const Data *github_run_node_action(const Scope *outer, const YamlNode *root, const Data *outputs);
// An action's own program, which `named` names. Returns its outputs, in front of `outputs`.
const Data *github_run_program(const Scope *scope, const YamlNode *named, Words words,
                               const Data *outputs);
// Shows the rules a command that `action` amounts to. `files` maps the paths that the action writes
// first to their Words.
void github_run_command(const Scope *scope, const char *action, Command command, Map files);
// Shows the rules those variables of the step's process that say where code is loaded from.
void github_judge_search_paths(const Scope *scope, const YamlNode *step);
// What an action finds in the file at `path` of the workspace.
Word github_file_contents(const Scope *scope, Word path);

// Empty for the workspace.
Word github_step_folder(const Scope *scope, const YamlNode *step);
// What runs a `run` step, by its `shell`, the defaults and the runner.
Interpreter github_interpreter(const Scope *scope, const YamlNode *step);
// Shows the rules a program that may do anything with the files of `folder`. `name` is for
// messages.
void github_run_unseen(const Scope *scope, Str name, Word folder, const YamlNode *with, Span span);
// The runner gives an action's program each of its inputs as a variable, declared or not.
Scope github_with_input_variables(Scope scope, const Data *inputs, Span span);
