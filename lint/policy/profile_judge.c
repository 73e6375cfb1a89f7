// A command against a profile: its program, its place in a pipeline and its variables.
#include "base/path.h"
#include "catalog/tables/shell_builtins.h"
#include "lint/policy/profile_arguments.h"
#include "lint/policy/variables.h"

static const char ask_code[] = "ask";

bool profile_grants_have(Grants grants, Str text) {
  VEC_EACH (const Grant, grant, grants)
    if (str_equals(grant->text, text))
      return true;
  return false;
}

void profile_refuse(Sink *sink, Span span, const char *help, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(sink->arena, format, arguments);
  va_end(arguments);
  sink_report(sink, (Finding){.span = span, .message = message, .help = help});
}

void profile_ask(Sink *sink, Span span, const char *help, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(sink->arena, format, arguments);
  va_end(arguments);
  sink_report(sink, finding_as_question((Finding){.span = span, .message = message, .help = help}));
}

Finding finding_as_question(Finding finding) {
  finding.severity = SEVERITY_WARNING;
  finding.code = ask_code;
  return finding;
}

bool finding_asks(const Finding *finding) {
  return finding->code == ask_code;
}

// The interpreter beside a virtualenv's pip installs into that virtualenv.
static const char *help_for_pip(Arena *arena, Str program) {
  size_t slash = str_find_last_char(program, '/');
  Str folder = str_slice(program, 0, slash == STR_NOT_FOUND ? 0 : slash + 1);
  return arena_format(arena, "run `%spython3 -m pip`, under `--profile python-test`",
                      str_ends_with(folder, "venv/bin/") ? str_excerpt(arena, folder) : "");
}

static const char *help_for_program(Arena *arena, const ProfileTerms *terms, Str program) {
  VEC_EACH (const Grant, path, terms->program_paths)
    if (str_starts_with(program, "/") && !str_starts_with(path->text, "/") &&
        str_ends_with(program, path_join(arena, STR("/"), path->text).data))
      return arena_format(arena,
                          "write it as `%s`, which the profile grants, or add `--allow-program %s`",
                          str_excerpt(arena, path->text), str_excerpt(arena, program));
  const char *fitting = profile_built_in_for(program);
  const char *shown = str_excerpt(arena, program);
  if (fitting)
    return arena_format(arena, "use `--profile %s`, or add `--allow-program %s`", fitting, shown);
  return arena_format(arena, "add `--allow-program %s`, or list it under the profile's `%s`", shown,
                      str_contains(program, "/") ? "allowed_path_heads" : "allow");
}

// The module of `python -m` and the tool of `npx` are code for a program that was granted.
static bool is_module(const Command *command) {
  const Walk *host = command->wrapper;
  if (!host || !(walk_has_tag(host, "interpreter") || walk_has_tag(host, "package-tools")))
    return false;
  VEC_EACH (const Command, nested, host->nested)
    if (nested->words.items == command->words.items)
      return true;
  return false;
}

// A builtin starts no program, and neither does a shell whose text has been judged in turn. `alias`
// and `hash` would make a granted name stand for another program.
static bool is_part_of_the_shell(const Walk *walk) {
  const Command *command = walk->command;
  Str name = command->words.items[0].prefix;
  if (str_in(name, "bash sh"))
    return profile_sees_script(walk);
  return command->in_shell && (!command->wrapper || walk_has_tag(command->wrapper, "builtin")) &&
         (catalog_shell_builtins_find(name) || str_is(name, "[[")) &&
         !str_in(name, "alias hash kill");
}

static bool is_granted(const Policy *policy, const Command *command) {
  Str program = command->words.items[0].prefix;
  return policy->any_program || is_module(command) ||
         profile_grants_have(str_contains(program, "/") ? policy->profile->program_paths
                                                        : policy->programs,
                             program);
}

static bool judge_chooser(Word program, Sink *sink) {
  bool is_chosen = word_is_known(program) && word_trust(program) != TRUST_TRUSTED;
  if (is_chosen)
    profile_refuse(sink, program.span, "name the program outright",
                   "a bound value chooses the program `%s`, and so what every other word means",
                   word_excerpt(sink->arena, program));
  return !is_chosen;
}

// False if the program is refused, which leaves no more to say about the command.
static bool judge_listed_program(const Policy *policy, const Walk *walk, Sink *sink) {
  const Command *command = walk->command;
  Word program = command->words.items[0];
  const char *shown = word_excerpt(sink->arena, program);
  if (!word_is_known(program)) {
    if (command->setting->running)
      profile_refuse(sink, program.span, "name the program outright",
                     "the program `%s` is not known before the command starts", shown);
    return false;
  }
  bool is_pip = str_starts_with(walk->program, "pip") && !str_is(walk->program, "pipx");
  if ((policy->profile->allow_shell && is_part_of_the_shell(walk)) ||
      (is_pip && is_module(command)))
    return judge_chooser(program, sink);
  const char *denial = profile_denial(program.prefix);
  if (denial)
    profile_refuse(sink, program.span,
                   is_pip ? help_for_pip(sink->arena, program.prefix)
                          : "run the program that does the work, by its own name",
                   "`%s` %s, so no list of programs may grant it", shown, denial);
  else if (!is_granted(policy, command))
    profile_refuse(sink, program.span,
                   help_for_program(sink->arena, policy->profile, program.prefix),
                   "the profile `%s` does not grant `%s`",
                   str_excerpt(sink->arena, policy->profile->name), shown);
  else
    return judge_chooser(program, sink);
  return false;
}

// With `D='git reset --hard '`, the program of `$D/x` is git.
static bool may_split_off_a_program(const Policy *policy, Word program) {
  for (size_t i = 0; i < program.count; i++) {
    const Hole *hole = program.pieces[i].hole;
    if (hole && !hole->has_value && program.pieces[i].splits && hole->may & MAY_SPACE &&
        !profile_holds_no_command(policy, hole))
      return true;
  }
  return false;
}

// A run inside this one could not widen the sandbox, but would be judged by a profile of its own.
static bool judge_any_program(const Policy *policy, const Walk *walk, Sink *sink) {
  const ProfileTerms *terms = policy->profile;
  Word program = walk->command->words.items[0];
  Route route;
  Str name;
  if (route_from_walk(sink->arena, walk, &route) && route.runs) {
    profile_refuse(sink, program.span, "run the command directly: it is in the sandbox already",
                   "`%s` would run a command under another profile",
                   word_excerpt(sink->arena, program));
    return false;
  }
  bool is_known = word_file_name(program, &name) && !may_split_off_a_program(policy, program) &&
                  !(word_is_pattern(program) && str_contains_any(name, "*?](~"));
  if (!is_known && terms->denied.count + terms->asked.count)
    profile_ask(sink, program.span, "name the program outright, and quote a variable in its path",
                "the program `%s` is not known before the command starts, so the rules of the "
                "profile `%s` cannot be checked",
                word_excerpt(sink->arena, program), str_excerpt(sink->arena, terms->name));
  return judge_chooser(program, sink);
}

static const char *help_for_variable(Str name) {
  if (!profile_fixed_variable_refusal(name))
    return "leave it out, or give it a value under the profile's `env`";
  return variable_can_be_kept(name) && !variable_changes_bash(name) && !str_in(name, "HOME PATH") &&
                 !str_starts_with(name, "SAFE_EXEC_")
             ? "leave it out, or pass your own with the profile's `keep_env`"
             : "leave it out";
}

static void judge_variables(const Command *command, Sink *sink) {
  VEC_EACH (const Assignment, assignment, command->environment) {
    Str name = assignment->name.prefix;
    const DangerousVariablesRow *danger = variable_danger(name);
    const char *effect = danger ? danger->effect : variable_reservation(name);
    if (effect && word_is_known(assignment->name) && !(command->in_shell && str_is(name, "IFS")))
      profile_refuse(sink, assignment->name.span, help_for_variable(name),
                     "the variable `%s` %s, so no command may set it",
                     str_excerpt(sink->arena, name), effect);
  }
}

// A profile judges the argv or the shell text, and the commands wrapped in it. What a granted
// interpreter goes on to start is the sandbox's to hold, and what runs on another machine is that
// machine's.
static bool is_governed(const ProfileTerms *terms, const Command *command) {
  for (; command->wrapper; command = command->wrapper->command)
    if (walk_has_tag(command->wrapper, "elsewhere"))
      return false;
  return command->words.items == terms->argv ||
         (command->in_shell && (terms->allow_shell || terms->trusts_sandbox));
}

static void judge_under_list(const Policy *policy, const Walk *walk, Sink *sink) {
  const Command *command = walk->command;
  const ProfileTerms *terms = policy->profile;
  if (command->words.count && !judge_listed_program(policy, walk, sink))
    return;
  if (command->piped && !command->wrapper && !terms->allow_pipelines && !terms->allow_shell)
    profile_refuse(sink, command->span,
                   "run one command at a time, or set `allow_pipelines: true` in the profile",
                   "the profile `%s` does not allow pipelines",
                   str_excerpt(sink->arena, terms->name));
  judge_variables(command, sink);
  profile_judge_scripts(policy, walk, sink);
  profile_judge_arguments(policy, walk, sink);
  profile_judge_started(policy, walk, sink);
}

void profile_judge(const Policy *policy, const Walk *walk, Sink *sink) {
  const ProfileTerms *terms = policy->profile;
  if (walk->command->words.count)
    profile_judge_rules(terms, walk, sink);
  if (!is_governed(terms, walk->command))
    return;
  profile_judge_hidden(policy, walk, sink);
  if (!terms->trusts_sandbox)
    judge_under_list(policy, walk, sink);
  else if (walk->command->words.count && judge_any_program(policy, walk, sink))
    profile_judge_started(policy, walk, sink);
}
